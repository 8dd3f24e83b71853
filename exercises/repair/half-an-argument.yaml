title: Half an argument
kind: repair
order: 210
skill: stop-reasons
summary: A tool ran with input that Claude had not finished writing.
task: |
  Once in a while a tool here is called with part of its input missing. It happens only on very long replies. Make
  sure that a call runs only when Claude has finished writing it.
hints:
  - A reply can hold a `tool_use` block and have a `stop_reason` other than `tool_use`.
  - Test `stop_reason`, not whether there are calls.
rules: [runs-cut-off-call]
starter_fails: [runs-cut-off-call]
scenarios:
  - title: One look-up, two more at once, then an answer
    replies:
      - text: I'll check what checkout relies on.
        calls:
          - {tool: dependencies, input: {service: checkout}}
      - calls:
          - {tool: check_health, input: {service: payments}}
          - {tool: check_health, input: {service: inventory}}
      - text: Checkout is waiting on payments, which has been timing out since 09:12.
starter: |
  import asyncio
  import json

  import anthropic

  client = anthropic.AsyncAnthropic()
  MAX_REQUESTS = 20

  DEPENDENCIES = {"checkout": ["payments", "inventory"]}
  HEALTH = {"payments": "timing out since 09:12"}


  def dependencies(service):
      return {"relies_on": DEPENDENCIES.get(service, [])}


  def check_health(service):
      return {"health": HEALTH.get(service, "healthy")}


  HANDLERS = {"dependencies": dependencies, "check_health": check_health}
  TOOLS = [
      {
          "name": "dependencies",
          "description": "List the services that one relies on.",
          "input_schema": {
              "type": "object",
              "properties": {"service": {"type": "string"}},
              "required": ["service"],
          },
      },
      {
          "name": "check_health",
          "description": "Report the health of a service.",
          "input_schema": {
              "type": "object",
              "properties": {"service": {"type": "string"}},
              "required": ["service"],
          },
      },
  ]


  async def run_tool(call):
      result = {"type": "tool_result", "tool_use_id": call.id}
      try:
          result["content"] = json.dumps(HANDLERS[call.name](**call.input))
      except Exception as error:
          result["content"] = f"{call.name} failed: {error!r}"
          result["is_error"] = True
      return result


  async def run_agent(question):
      messages = [{"role": "user", "content": question}]
      for _ in range(MAX_REQUESTS):
          response = await client.messages.create(
              model="claude-sonnet-5", max_tokens=2048, tools=TOOLS, messages=messages
          )
          text = "".join(block.text for block in response.content if block.type == "text")
          if response.stop_reason == "end_turn":
              return text
          calls = [block for block in response.content if block.type == "tool_use"]
          if not calls:
              raise RuntimeError(f"Stopped early: {response.stop_reason}")
          messages.append({"role": "assistant", "content": response.content})
          results = await asyncio.gather(*(run_tool(call) for call in calls))
          messages.append({"role": "user", "content": results})
      raise RuntimeError(f"No answer after {MAX_REQUESTS} requests")


  print(asyncio.run(run_agent("Why is checkout slow?")))
solution: |
  import asyncio
  import json

  import anthropic

  client = anthropic.AsyncAnthropic()
  MAX_REQUESTS = 20

  DEPENDENCIES = {"checkout": ["payments", "inventory"]}
  HEALTH = {"payments": "timing out since 09:12"}


  def dependencies(service):
      return {"relies_on": DEPENDENCIES.get(service, [])}


  def check_health(service):
      return {"health": HEALTH.get(service, "healthy")}


  HANDLERS = {"dependencies": dependencies, "check_health": check_health}
  TOOLS = [
      {
          "name": "dependencies",
          "description": "List the services that one relies on.",
          "input_schema": {
              "type": "object",
              "properties": {"service": {"type": "string"}},
              "required": ["service"],
          },
      },
      {
          "name": "check_health",
          "description": "Report the health of a service.",
          "input_schema": {
              "type": "object",
              "properties": {"service": {"type": "string"}},
              "required": ["service"],
          },
      },
  ]


  async def run_tool(call):
      result = {"type": "tool_result", "tool_use_id": call.id}
      try:
          result["content"] = json.dumps(HANDLERS[call.name](**call.input))
      except Exception as error:
          result["content"] = f"{call.name} failed: {error!r}"
          result["is_error"] = True
      return result


  async def run_agent(question):
      messages = [{"role": "user", "content": question}]
      for _ in range(MAX_REQUESTS):
          response = await client.messages.create(
              model="claude-sonnet-5", max_tokens=2048, tools=TOOLS, messages=messages
          )
          text = "".join(block.text for block in response.content if block.type == "text")
          if response.stop_reason == "end_turn":
              return text
          if response.stop_reason != "tool_use":
              raise RuntimeError(f"Stopped early: {response.stop_reason}")
          calls = [block for block in response.content if block.type == "tool_use"]
          messages.append({"role": "assistant", "content": response.content})
          results = await asyncio.gather(*(run_tool(call) for call in calls))
          messages.append({"role": "user", "content": results})
      raise RuntimeError(f"No answer after {MAX_REQUESTS} requests")


  print(asyncio.run(run_agent("Why is checkout slow?")))
