severity: warning
order: 100
skill: stop-reasons
title: A tool call from an unfinished reply was run
label: Runs tools only when `stop_reason` is `tool_use`
checks: |
  The checker sends a reply that holds a half-written `tool_use` block and stops with `max_tokens` or `refusal`. Your
  loop should not run that call.
why: >-
  The call's input may be incomplete and still look valid. Running it can write half a file, or act on a request that
  Claude declined.
fix: >-
  Check that `stop_reason` is `tool_use` before you run anything. After `max_tokens`, leave the reply out of the
  history and ask again with a higher limit.
sources:
  - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
  - https://platform.claude.com/docs/en/build-with-claude/refusals-and-fallback
wrong_line: 32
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
          calls = [block for block in reply.content if block.type == "tool_use"]
          if not calls:
              raise RuntimeError(f"Stopped early: {reply.stop_reason}")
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
