severity: warning
order: 20
skill: lifecycle
title: The loop ran a different tool from the one Claude asked for
label: Runs the tool that Claude chose
checks: |
  The checker calls your tools in turn and watches which of your functions runs. The rule fails when Claude names one
  of your tools and the function of another one answers.
why: >-
  Claude takes the result for the output of the tool that it chose. No error appears, and the answer is built on the
  wrong data.
fix: >-
  Choose the function by the `name` of each `tool_use` block, for example from a dictionary of handlers.
sources:
  - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
wrong_line: 22
wrong: |
  import anthropic

  client = anthropic.Anthropic()
  SCHEMA = {"type": "object", "properties": {"order_id": {"type": "string"}}, "required": ["order_id"]}
  TOOLS = [
      {"name": "get_order", "description": "Look up an order's status.", "input_schema": SCHEMA},
      {"name": "get_invoice", "description": "Look up an order's invoice.", "input_schema": SCHEMA},
  ]


  def get_order(order_id):
      return f"Order {order_id} has shipped."


  def get_invoice(order_id):
      return f"Order {order_id} was billed at 42.00."


  def run_tool(call):
      result = {"type": "tool_result", "tool_use_id": call.id}
      try:
          result["content"] = get_order(**call.input)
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
right: |
  import anthropic

  client = anthropic.Anthropic()
  SCHEMA = {"type": "object", "properties": {"order_id": {"type": "string"}}, "required": ["order_id"]}
  TOOLS = [
      {"name": "get_order", "description": "Look up an order's status.", "input_schema": SCHEMA},
      {"name": "get_invoice", "description": "Look up an order's invoice.", "input_schema": SCHEMA},
  ]


  def get_order(order_id):
      return f"Order {order_id} has shipped."


  def get_invoice(order_id):
      return f"Order {order_id} was billed at 42.00."


  HANDLERS = {"get_order": get_order, "get_invoice": get_invoice}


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
