severity: error
order: 30
skill: caps
title: Something other than `end_turn` decides when the loop ends
label: Runs until Claude finishes an ordinary task
checks: |
  The checker gives your loop an ordinary task: three rounds of tool calls, then an answer. The rule fails if the loop
  cannot get that far (an `if` in place of a loop counts), if it keeps asking after `end_turn`, or if it forces a tool
  call on every request and has no other way out.

  A generous cap that ordinary tasks never reach is right, and leaving it out is the warning `no-cap`.
why: >-
  The number of steps depends on what the tools return. A fixed number of rounds cuts longer tasks off halfway and
  says nothing about whether the work is finished.
fix: >-
  Loop until `stop_reason` is `end_turn`. Keep the cap as a safety net, well above what real tasks need, and report it
  when it is reached.
sources:
  - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
  - https://www.anthropic.com/engineering/building-effective-agents
wrong_line: 26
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
      for _ in range(3):
          reply = client.messages.create(model="claude-sonnet-5", max_tokens=1024, tools=TOOLS, messages=messages)
          messages.append({"role": "assistant", "content": reply.content})
          if reply.stop_reason == "end_turn":
              return "".join(block.text for block in reply.content if block.type == "text")
          if reply.stop_reason != "tool_use":
              raise RuntimeError(f"Stopped early: {reply.stop_reason}")
          calls = [block for block in reply.content if block.type == "tool_use"]
          messages.append({"role": "user", "content": [run_tool(call) for call in calls]})
      raise RuntimeError("No answer after 3 requests")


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
