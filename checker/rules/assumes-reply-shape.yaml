severity: warning
order: 110
skill: lifecycle
title: The loop assumes that a reply starts with text
label: Copes with an empty reply and with thinking blocks
checks: |
  The checker ends one conversation with an empty `content` list, and starts the replies of another with a `thinking`
  block. The rule fails if either makes your code raise, even when an outer `except` hides the exception.
why: >-
  `content` is a list of blocks of any type. Models that think may put a `thinking` block first, and an `end_turn`
  reply can be empty.
fix: >-
  Pick blocks by type, not by position: `"".join(b.text for b in response.content if b.type == "text")`.
sources:
  - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
  - https://platform.claude.com/docs/en/build-with-claude/thinking
wrong_line: 30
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
          messages.append({"role": "assistant", "content": reply.content})
          if reply.stop_reason == "end_turn":
              return reply.content[0].text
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
