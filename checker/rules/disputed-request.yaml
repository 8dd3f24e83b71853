severity: note
order: 70
skill: lifecycle
title: The API may or may not accept this request
label: Sends only shapes that the API is known to accept
checks: |
  For a few shapes the documentation and users' reports disagree, or say nothing: a number or `null` as a result's
  `content`, for example, or a history that holds tool blocks in a request with no `tools`. The checker accepts them,
  so as never to fail a loop on a guess.
why: >-
  Behaviour that is not documented can differ between endpoints and change without notice.
fix: >-
  Use the documented shape: a string or a list of blocks as a result's `content`, and the same `tools` in every
  request.
sources:
  - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
wrong_line: 19
wrong: |
  import anthropic

  client = anthropic.Anthropic()
  ORDERS = [{"id": "B-2207", "email": "kim@example.com"}]
  SCHEMA = {"type": "object", "properties": {"email": {"type": "string"}}, "required": ["email"]}
  TOOLS = [{"name": "count_orders", "description": "Count a customer's open orders.", "input_schema": SCHEMA}]


  def count_orders(email):
      return len([order for order in ORDERS if order["email"] == email])


  HANDLERS = {"count_orders": count_orders}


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


  print(run_agent("How many open orders does kim@example.com have?"))
right: |
  import anthropic

  client = anthropic.Anthropic()
  ORDERS = [{"id": "B-2207", "email": "kim@example.com"}]
  SCHEMA = {"type": "object", "properties": {"email": {"type": "string"}}, "required": ["email"]}
  TOOLS = [{"name": "count_orders", "description": "Count a customer's open orders.", "input_schema": SCHEMA}]


  def count_orders(email):
      return len([order for order in ORDERS if order["email"] == email])


  HANDLERS = {"count_orders": count_orders}


  def run_tool(call):
      result = {"type": "tool_result", "tool_use_id": call.id}
      try:
          result["content"] = str(HANDLERS[call.name](**call.input))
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


  print(run_agent("How many open orders does kim@example.com have?"))
