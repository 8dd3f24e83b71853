title: The goldfish
kind: repair
order: 90
skill: history
summary: An agent keeps repeating look-ups that it has already made.
task: |
  After a change to save tokens, this build assistant lists the failed jobs, reads a log, and lists the failed jobs
  again. No request is ever rejected. Give it back its memory.
hints:
  - Compare the third request with the second. What has gone?
  - Claude knows only what `messages` holds. Add to the list instead of rebuilding it.
rules: [history-dropped]
starter_fails: [history-dropped]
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
  import json

  import anthropic

  client = anthropic.Anthropic()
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
          messages = [
              messages[0],
              {"role": "assistant", "content": response.content},
              {"role": "user", "content": [run_tool(call) for call in calls]},
          ]
      raise RuntimeError(f"No answer after {MAX_REQUESTS} requests")


  print(run_agent("Why did the nightly build fail?"))
solution: |
  import json

  import anthropic

  client = anthropic.Anthropic()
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


  print(run_agent("Why did the nightly build fail?"))
