severity: error
order: 90
skill: history
title: Earlier rounds were dropped from the history
label: Keeps the earlier rounds in every request
checks: |
  During a short task of a few tool rounds, each request should still hold the question and all the earlier calls and
  results. Trimming or summarising a long conversation is a different matter, and is not flagged.
why: >-
  Claude sees only the messages that you send. Without the earlier results it repeats calls, or answers without facts
  that it had already found.
fix: >-
  Create the message list once, before the loop, and append to it on every round.
sources:
  - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
  - https://platform.claude.com/docs/en/build-with-claude/context-windows
wrong_line: 34
wrong: |
  import anthropic

  client = anthropic.Anthropic()
  SCHEMA = {"type": "object", "properties": {"job": {"type": "string"}}, "required": ["job"]}
  TOOLS = [{"name": "read_log", "description": "Read the log of a CI job.", "input_schema": SCHEMA}]


  def read_log(job):
      return f"{job}: 2 tests failed in test_billing.py"


  HANDLERS = {"read_log": read_log}


  def run_tool(call):
      result = {"type": "tool_result", "tool_use_id": call.id}
      try:
          result["content"] = HANDLERS[call.name](**call.input)
      except Exception as error:
          result.update(content=f"{call.name} failed: {error!r}", is_error=True)
      return result


  def run_agent(question):
      messages = [{"role": "user", "content": question}]
      for _ in range(20):
          reply = client.messages.create(model="claude-sonnet-5", max_tokens=1024, tools=TOOLS, messages=messages)
          messages.append({"role": "assistant", "content": reply.content})
          if reply.stop_reason == "end_turn":
              return "".join(block.text for block in reply.content if block.type == "text")
          if reply.stop_reason != "tool_use":
              raise RuntimeError(f"Stopped early: {reply.stop_reason}")
          calls = [block for block in reply.content if block.type == "tool_use"]
          messages = [messages[0], messages[-1], {"role": "user", "content": [run_tool(call) for call in calls]}]
      raise RuntimeError("No answer after 20 requests")


  print(run_agent("Why did the nightly build fail?"))
right: |
  import anthropic

  client = anthropic.Anthropic()
  SCHEMA = {"type": "object", "properties": {"job": {"type": "string"}}, "required": ["job"]}
  TOOLS = [{"name": "read_log", "description": "Read the log of a CI job.", "input_schema": SCHEMA}]


  def read_log(job):
      return f"{job}: 2 tests failed in test_billing.py"


  HANDLERS = {"read_log": read_log}


  def run_tool(call):
      result = {"type": "tool_result", "tool_use_id": call.id}
      try:
          result["content"] = HANDLERS[call.name](**call.input)
      except Exception as error:
          result.update(content=f"{call.name} failed: {error!r}", is_error=True)
      return result


  def run_agent(question):
      messages = [{"role": "user", "content": question}]
      for _ in range(20):
          reply = client.messages.create(model="claude-sonnet-5", max_tokens=1024, tools=TOOLS, messages=messages)
          messages.append({"role": "assistant", "content": reply.content})
          if reply.stop_reason == "end_turn":
              return "".join(block.text for block in reply.content if block.type == "text")
          if reply.stop_reason != "tool_use":
              raise RuntimeError(f"Stopped early: {reply.stop_reason}")
          calls = [block for block in reply.content if block.type == "tool_use"]
          messages.append({"role": "user", "content": [run_tool(call) for call in calls]})
      raise RuntimeError("No answer after 20 requests")


  print(run_agent("Why did the nightly build fail?"))
