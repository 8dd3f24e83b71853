severity: error
order: 40
skill: parallel-calls
title: Tool results were split across several messages
label: Returns all of a reply's results in one user message
checks: |
  The checker asks for several tools in one reply and reads your next request. All the `tool_result` blocks should be
  in one user message.

  The Claude API probably merges neighbouring user messages and accepts this, so you may never see an error there.
  Anthropic's guide still shows the shape as wrong, and some other endpoints reject it.
why: >-
  Splitting results pushes Claude to call tools one at a time, which makes later turns slower. Some gateways and cloud
  endpoints reject the request.
fix: >-
  Collect every `tool_result` in one list, and append one user message after the loop over the calls.
sources:
  - https://platform.claude.com/docs/en/agents-and-tools/tool-use/parallel-tool-use
wrong_line: 35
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
          for call in calls:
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
