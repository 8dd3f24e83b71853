severity: note
order: 20
skill: history
title: Part of Claude's turn was left out of the history
label: Sends Claude's turn back whole
checks: |
  The checker compares each assistant turn in your history with the reply that it sent. This note appears when the
  tool calls are there but the text or the `thinking` blocks are not.
why: >-
  Claude loses its own account of why it made the calls. The documentation also requires `thinking` blocks to be sent
  back unchanged during a tool round.
fix: >-
  Append `response.content` as it is, without filtering it.
sources:
  - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
  - https://platform.claude.com/docs/en/build-with-claude/thinking
wrong_line: 33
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
          if reply.stop_reason == "end_turn":
              return "".join(block.text for block in reply.content if block.type == "text")
          if reply.stop_reason != "tool_use":
              raise RuntimeError(f"Stopped early: {reply.stop_reason}")
          calls = [block for block in reply.content if block.type == "tool_use"]
          messages.append({"role": "assistant", "content": calls})
          messages.append({"role": "user", "content": [run_tool(call) for call in calls]})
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
