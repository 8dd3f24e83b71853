severity: warning
order: 80
skill: stop-reasons
title: An unexpected stop reason is treated as a finished answer
label: Has a default branch for other stop reasons
checks: |
  The checker runs two conversations with the same text. One ends with `end_turn` and the other with
  `schema_enforcement_failed`, a stop reason that does not exist yet, or `stop_sequence` (if you set stop sequences).
  If your loop returns, prints and does the same in both, it cannot tell them apart.

  Logging every `stop_reason` does not count as handling it. Returning it to the caller does.
why: >-
  The list of stop reasons grows, and the SDK passes on values that it has never seen. A loop that takes everything
  else for success will report each new kind of failure as an answer.
fix: >-
  Treat only `end_turn` as success, or a stop sequence that you have checked for. End with a default branch that
  raises or reports the `stop_reason`.
sources:
  - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
wrong_line: 31
wrong: |
  import anthropic

  client = anthropic.Anthropic()
  SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
  TOOLS = [{"name": "get_forecast", "description": "Tomorrow's weather in a city.", "input_schema": SCHEMA}]


  def get_forecast(city):
      return f"{city}: 14 C, light rain"


  HANDLERS = {"get_forecast": get_forecast}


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
          if reply.stop_reason in ("max_tokens", "model_context_window_exceeded", "refusal", "pause_turn"):
              raise RuntimeError(f"Stopped early: {reply.stop_reason}")
          if reply.stop_reason != "tool_use":
              return "".join(block.text for block in reply.content if block.type == "text")
          calls = [block for block in reply.content if block.type == "tool_use"]
          messages.append({"role": "user", "content": [run_tool(call) for call in calls]})
      raise RuntimeError("No answer after 20 requests")


  print(run_agent("Is Oslo or Bergen drier tomorrow?"))
right: |
  import anthropic

  client = anthropic.Anthropic()
  SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
  TOOLS = [{"name": "get_forecast", "description": "Tomorrow's weather in a city.", "input_schema": SCHEMA}]


  def get_forecast(city):
      return f"{city}: 14 C, light rain"


  HANDLERS = {"get_forecast": get_forecast}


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


  print(run_agent("Is Oslo or Bergen drier tomorrow?"))
