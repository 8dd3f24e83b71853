severity: note
order: 10
skill: parallel-calls
title: Text was added after the tool results
label: Sends tool results with no text after them
checks: |
  The checker looks for text that follows the `tool_result` blocks in the same user turn. The API accepts this unless
  a server tool's call is still pending, so it is advice only.
why: >-
  Text after every result teaches Claude to wait for the user at that point, which is a common cause of empty
  `end_turn` replies.
fix: >-
  Send the results alone, and move standing instructions to the `system` prompt.
sources:
  - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
  - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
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
          calls = [block for block in reply.content if block.type == "tool_use"]
          reminder = {"type": "text", "text": "Answer briefly."}
          messages.append({"role": "user", "content": [run_tool(call) for call in calls] + [reminder]})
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
          reply = client.messages.create(
              model="claude-sonnet-5", max_tokens=1024, tools=TOOLS, messages=messages, system="Answer briefly."
          )
          messages.append({"role": "assistant", "content": reply.content})
          if reply.stop_reason == "end_turn":
              return "".join(block.text for block in reply.content if block.type == "text")
          if reply.stop_reason != "tool_use":
              raise RuntimeError(f"Stopped early: {reply.stop_reason}")
          calls = [block for block in reply.content if block.type == "tool_use"]
          messages.append({"role": "user", "content": [run_tool(call) for call in calls]})
      raise RuntimeError("No answer after 20 requests")


  print(run_agent("Is Oslo or Bergen drier tomorrow?"))
