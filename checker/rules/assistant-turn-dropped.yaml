severity: error
order: 80
skill: history
title: Claude's tool calls are missing from the history
label: Adds Claude's turn to the history before the results
checks: |
  When a request holds tool results, the checker looks in the message before them for the assistant turn with the
  matching `tool_use` blocks. The rule fails if that turn is absent, holds only the text, or comes after the results.
why: >-
  The API knows only what the request holds. Results without the calls that asked for them answer nothing, and the
  request is rejected with a 400.
fix: >-
  Append `{"role": "assistant", "content": response.content}` first, and then the user message with the results.
sources:
  - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
wrong_line: 33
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
