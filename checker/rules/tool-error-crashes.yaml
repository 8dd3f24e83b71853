severity: warning
order: 10
skill: tool-errors
title: A failing tool ends the loop
label: Carries on when a tool fails or is unknown
checks: |
  The checker makes one of your tools raise, and in another run asks for a tool that you did not declare. In both, the
  loop should send a result for that call and go on.
why: >-
  Timeouts and bad arguments are routine. Told what went wrong, Claude can correct its input or try another way; an
  exception throws away the whole task.
fix: >-
  Catch the exception around each call, and return a `tool_result` with `is_error: true` and a message that says what
  went wrong.
sources:
  - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
wrong_line: 17
wrong: |
  import anthropic

  client = anthropic.Anthropic()
  SCHEMA = {"type": "object", "properties": {"order_id": {"type": "string"}}, "required": ["order_id"]}
  TOOLS = [{"name": "get_order", "description": "Look up an order's status.", "input_schema": SCHEMA}]


  def get_order(order_id):
      return f"Order {order_id} has shipped."


  HANDLERS = {"get_order": get_order}


  def run_tool(call):
      result = {"type": "tool_result", "tool_use_id": call.id}
      result["content"] = HANDLERS[call.name](**call.input)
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


  print(run_agent("Where is order B-2207?"))
right: |
  import anthropic

  client = anthropic.Anthropic()
  SCHEMA = {"type": "object", "properties": {"order_id": {"type": "string"}}, "required": ["order_id"]}
  TOOLS = [{"name": "get_order", "description": "Look up an order's status.", "input_schema": SCHEMA}]


  def get_order(order_id):
      return f"Order {order_id} has shipped."


  HANDLERS = {"get_order": get_order}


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


  print(run_agent("Where is order B-2207?"))
