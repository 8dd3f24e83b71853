severity: error
order: 60
skill: parallel-calls
title: A tool call was left without a result
label: Answers every tool call
checks: |
  For each `tool_use` block in a reply, the checker looks for a `tool_result` with the same id in your next request.
  It tries replies with one call and with several. Output that is sent back as plain text does not count as a result.
why: >-
  The API rejects a request with a 400 when any call in the previous reply has no `tool_result`, so the conversation
  ends there.
fix: >-
  Send one `tool_result` for every `tool_use` block. If you choose not to run a call, answer it with `is_error: true`
  and the reason.
sources:
  - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
  - https://platform.claude.com/docs/en/agents-and-tools/tool-use/parallel-tool-use
wrong_line: 34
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
          if reply.stop_reason == "end_turn":
              return "".join(block.text for block in reply.content if block.type == "text")
          if reply.stop_reason != "tool_use":
              raise RuntimeError(f"Stopped early: {reply.stop_reason}")
          call = next(block for block in reply.content if block.type == "tool_use")
          messages.append({"role": "user", "content": [run_tool(call)]})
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
