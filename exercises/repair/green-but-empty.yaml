title: Green but empty
kind: repair
order: 160
skill: caps
summary: A nightly job succeeds, and its report is blank.
task: |
  This script writes the morning's build report. On some nights it exits normally having printed nothing useful, and
  those runs all made exactly 25 requests. Make such a run impossible to mistake for a good one.
hints:
  - There are two ways to reach the last line. Can it tell them apart?
  - The `else` of a `for` loop runs only when the loop was not left by `break`.
rules: [silent-cap]
starter_fails: [silent-cap]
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
  import sys

  from anthropic import Anthropic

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

  claude = Anthropic()
  history = [{"role": "user", "content": "Why did the nightly build fail?"}]

  for step in range(25):
      reply = claude.messages.create(
          model="claude-sonnet-5", max_tokens=2048, tools=TOOLS, messages=history
      )
      if reply.stop_reason == "end_turn":
          break
      if reply.stop_reason != "tool_use":
          sys.exit(f"Stopped early: {reply.stop_reason}")

      history.append({"role": "assistant", "content": reply.content})
      results = []
      for block in reply.content:
          if block.type != "tool_use":
              continue
          result = {"type": "tool_result", "tool_use_id": block.id}
          try:
              output = HANDLERS[block.name](**block.input)
              result["content"] = json.dumps(output)
          except Exception as error:
              result["content"] = f"{block.name} failed: {error!r}"
              result["is_error"] = True
          results.append(result)
      history.append({"role": "user", "content": results})

  print("".join(block.text for block in reply.content if block.type == "text"))
solution: |
  import json
  import sys

  from anthropic import Anthropic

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

  claude = Anthropic()
  history = [{"role": "user", "content": "Why did the nightly build fail?"}]

  for step in range(25):
      reply = claude.messages.create(
          model="claude-sonnet-5", max_tokens=2048, tools=TOOLS, messages=history
      )
      if reply.stop_reason == "end_turn":
          break
      if reply.stop_reason != "tool_use":
          sys.exit(f"Stopped early: {reply.stop_reason}")

      history.append({"role": "assistant", "content": reply.content})
      results = []
      for block in reply.content:
          if block.type != "tool_use":
              continue
          result = {"type": "tool_result", "tool_use_id": block.id}
          try:
              output = HANDLERS[block.name](**block.input)
              result["content"] = json.dumps(output)
          except Exception as error:
              result["content"] = f"{block.name} failed: {error!r}"
              result["is_error"] = True
          results.append(result)
      history.append({"role": "user", "content": results})
  else:
      sys.exit("Gave up after 25 requests")

  print("".join(block.text for block in reply.content if block.type == "text"))
