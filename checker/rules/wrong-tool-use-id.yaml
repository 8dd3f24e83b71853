severity: error
order: 70
skill: history
title: A result carries an id that Claude did not issue
label: Gives each result the id of its call
checks: |
  Every call from the checker has a fresh id. Each `tool_use_id` in your next request must be the `id` of a `tool_use`
  block in the reply just before it.
why: >-
  The id is all that ties a result to its call, since one tool can be called twice in a reply. The API rejects an id
  that it cannot match with a 400.
fix: >-
  Copy the `id` of the `tool_use` block into `tool_use_id`. It is not the tool's name or the reply's id.
sources:
  - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
wrong_line: 16
wrong: |
  import anthropic

  client = anthropic.Anthropic()
  SCHEMA = {"type": "object", "properties": {"order_id": {"type": "string"}}, "required": ["order_id"]}
  TOOLS = [{"name": "get_order", "description": "Look up an order's status.", "input_schema": SCHEMA}]


  def get_order(order_id):
      return f"Order {order_id} has shipped."


  HANDLERS = {"get_order": get_order}


  def run_tool(call):
      result = {"type": "tool_result", "tool_use_id": call.name}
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
