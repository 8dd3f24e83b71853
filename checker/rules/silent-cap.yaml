severity: warning
order: 50
skill: caps
title: The loop reaches its cap without saying so
label: Says so when it reaches its cap
checks: |
  The checker compares a run that is cut off by your cap with one in which Claude finishes on the last request that
  you allow. The first should give some sign that the second does not: an exception, a warning or a status. A missing
  answer is not a sign.
why: >-
  Reaching the cap means that the task is unfinished. If nothing says so, the caller takes partial work for the
  answer, and nobody looks for the cause.
fix: >-
  When the cap is reached, raise, log a warning, or return a status that the caller must check.
sources:
  - https://www.anthropic.com/engineering/building-effective-agents
  - https://code.claude.com/docs/en/agent-sdk/agent-loop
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
      for _ in range(20):
          reply = client.messages.create(model="claude-sonnet-5", max_tokens=1024, tools=TOOLS, messages=messages)
          messages.append({"role": "assistant", "content": reply.content})
          if reply.stop_reason == "end_turn":
              return "".join(block.text for block in reply.content if block.type == "text")
          if reply.stop_reason != "tool_use":
              raise RuntimeError(f"Stopped early: {reply.stop_reason}")
          calls = [block for block in reply.content if block.type == "tool_use"]
          messages.append({"role": "user", "content": [run_tool(call) for call in calls]})
      return "".join(block.text for block in reply.content if block.type == "text")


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
