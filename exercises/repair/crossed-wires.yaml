title: Crossed wires
kind: repair
order: 130
skill: lifecycle
summary: No errors anywhere, and the diagnosis is always wrong.
task: |
  This on-call assistant never finds an unhealthy service, even in an outage. Every request is accepted and nothing
  raises. Find out what Claude is really being told.
hints:
  - In the replay, compare the tool that Claude asked for with the function that ran.
  - Read `HANDLERS` one entry at a time.
rules: [wrong-tool-run]
starter_fails: [wrong-tool-run]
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
  import json

  import anthropic

  client = anthropic.Anthropic()
  MAX_REQUESTS = 20

  DEPENDENCIES = {"checkout": ["payments", "inventory"]}
  HEALTH = {"payments": "timing out since 09:12"}


  def dependencies(service):
      return {"relies_on": DEPENDENCIES.get(service, [])}


  def check_health(service):
      return {"health": HEALTH.get(service, "healthy")}


  HANDLERS = {"dependencies": dependencies, "check_health": dependencies}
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


  def run_tool(call):
      result = {"type": "tool_result", "tool_use_id": call.id}
      try:
          result["content"] = json.dumps(HANDLERS[call.name](**call.input))
      except Exception as error:
          result["content"] = f"{call.name} failed: {error!r}"
          result["is_error"] = True
      return result


  def run_agent(question):
      messages = [{"role": "user", "content": question}]
      for _ in range(MAX_REQUESTS):
          response = client.messages.create(
              model="claude-sonnet-5", max_tokens=2048, tools=TOOLS, messages=messages
          )
          text = "".join(block.text for block in response.content if block.type == "text")
          if response.stop_reason == "end_turn":
              return text
          if response.stop_reason != "tool_use":
              raise RuntimeError(f"Stopped early: {response.stop_reason}")
          calls = [block for block in response.content if block.type == "tool_use"]
          messages.append({"role": "assistant", "content": response.content})
          messages.append({"role": "user", "content": [run_tool(call) for call in calls]})
      raise RuntimeError(f"No answer after {MAX_REQUESTS} requests")


  print(run_agent("Why is checkout slow?"))
solution: |
  import json

  import anthropic

  client = anthropic.Anthropic()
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


  def run_tool(call):
      result = {"type": "tool_result", "tool_use_id": call.id}
      try:
          result["content"] = json.dumps(HANDLERS[call.name](**call.input))
      except Exception as error:
          result["content"] = f"{call.name} failed: {error!r}"
          result["is_error"] = True
      return result


  def run_agent(question):
      messages = [{"role": "user", "content": question}]
      for _ in range(MAX_REQUESTS):
          response = client.messages.create(
              model="claude-sonnet-5", max_tokens=2048, tools=TOOLS, messages=messages
          )
          text = "".join(block.text for block in response.content if block.type == "text")
          if response.stop_reason == "end_turn":
              return text
          if response.stop_reason != "tool_use":
              raise RuntimeError(f"Stopped early: {response.stop_reason}")
          calls = [block for block in response.content if block.type == "tool_use"]
          messages.append({"role": "assistant", "content": response.content})
          messages.append({"role": "user", "content": [run_tool(call) for call in calls]})
      raise RuntimeError(f"No answer after {MAX_REQUESTS} requests")


  print(run_agent("Why is checkout slow?"))
