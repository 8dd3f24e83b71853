severity: note
order: 50
skill: lifecycle
title: The current SDK no longer takes one of these arguments
label: Passes only arguments that the current SDK takes
checks: |
  Code written for an older `anthropic` package may pass arguments that have since been removed, such as
  `temperature`, `top_p` or `top_k`. The checker drops them and grades the loop without them.
why: >-
  With the current `anthropic` package the call raises `TypeError` before any request is sent.
fix: >-
  Remove the argument. Anthropic's migration guide lists what has changed.
sources:
  - https://platform.claude.com/docs/en/api/migration-2026-10-21
wrong_line: 27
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
          reply = client.messages.create(model="claude-sonnet-5", max_tokens=1024, temperature=0, tools=TOOLS, messages=messages)
          messages.append({"role": "assistant", "content": reply.content})
          if reply.stop_reason == "end_turn":
              return "".join(block.text for block in reply.content if block.type == "text")
          if reply.stop_reason != "tool_use":
              raise RuntimeError(f"Stopped early: {reply.stop_reason}")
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
