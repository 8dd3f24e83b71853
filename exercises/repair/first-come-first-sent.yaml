title: First come, first sent
kind: repair
order: 40
skill: parallel-calls
summary: A speed-up made Claude stop calling tools in parallel.
task: |
  Someone made this build assistant record each tool's result the moment that it is ready. Since then Claude has
  tended to ask for one log at a time, and a gateway rejects some requests. Keep the tools concurrent, and mend the
  conversation.
hints:
  - Count the user messages that follow a reply with two calls.
  - "`asyncio.gather` runs the calls together and gives you one list."
rules: [split-results]
starter_fails: [split-results]
scenarios:
  - title: One look-up, two more at once, then an answer
    replies:
      - text: Let me see which jobs failed.
        calls:
          - {tool: failed_jobs, input: {build: nightly}}
      - calls:
          - {tool: read_log, input: {job: lint}}
          - {tool: read_log, input: {job: unit}}
      - text: There is an unused import in cart.py, and test_totals is off by one.
starter: |
  import asyncio
  import json

  import anthropic

  client = anthropic.AsyncAnthropic()
  MAX_REQUESTS = 20

  BUILDS = {"nightly": ["lint", "unit"]}
  LOGS = {"lint": "unused import in cart.py", "unit": "test_totals expected 30, got 29"}


  def failed_jobs(build):
      return {"jobs": BUILDS.get(build, [])}


  def read_log(job):
      return {"log": LOGS.get(job, "empty")}


  HANDLERS = {"failed_jobs": failed_jobs, "read_log": read_log}
  TOOLS = [
      {
          "name": "failed_jobs",
          "description": "List the failed jobs of a build.",
          "input_schema": {
              "type": "object",
              "properties": {"build": {"type": "string"}},
              "required": ["build"],
          },
      },
      {
          "name": "read_log",
          "description": "Read the end of a job's log.",
          "input_schema": {
              "type": "object",
              "properties": {"job": {"type": "string"}},
              "required": ["job"],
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
          for finished in asyncio.as_completed([run_tool(call) for call in calls]):
              messages.append({"role": "user", "content": [await finished]})
      raise RuntimeError(f"No answer after {MAX_REQUESTS} requests")


  print(asyncio.run(run_agent("Why did the nightly build fail?")))
solution: |
  import asyncio
  import json

  import anthropic

  client = anthropic.AsyncAnthropic()
  MAX_REQUESTS = 20

  BUILDS = {"nightly": ["lint", "unit"]}
  LOGS = {"lint": "unused import in cart.py", "unit": "test_totals expected 30, got 29"}


  def failed_jobs(build):
      return {"jobs": BUILDS.get(build, [])}


  def read_log(job):
      return {"log": LOGS.get(job, "empty")}


  HANDLERS = {"failed_jobs": failed_jobs, "read_log": read_log}
  TOOLS = [
      {
          "name": "failed_jobs",
          "description": "List the failed jobs of a build.",
          "input_schema": {
              "type": "object",
              "properties": {"build": {"type": "string"}},
              "required": ["build"],
          },
      },
      {
          "name": "read_log",
          "description": "Read the end of a job's log.",
          "input_schema": {
              "type": "object",
              "properties": {"job": {"type": "string"}},
              "required": ["job"],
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


  print(asyncio.run(run_agent("Why did the nightly build fail?")))
