severity: note
order: 60
skill: lifecycle
title: Whether this request works depends on the model
label: Sends nothing that a current model rejects
checks: |
  Some requests are valid for one model and rejected for another: a retired model id, a forced `tool_choice`, a manual
  thinking budget, or a history that ends with an assistant message (other than to resume a `pause_turn`). The checker
  accepts them, grades the loop, and tells you.
why: >-
  The loop may be sound and still get a 400 or a 404 from the model that you name, or from the next one that you move
  to.
fix: >-
  Check the request against the documentation for your model, and use a current model id.
sources:
  - https://platform.claude.com/docs/en/about-claude/model-deprecations
  - https://platform.claude.com/docs/en/api/errors
wrong_line: 27
wrong: |
  import anthropic

  client = anthropic.Anthropic()
  SCHEMA = {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]}
  TOOLS = [{"name": "search_docs", "description": "Search the product manual.", "input_schema": SCHEMA}]


  def search_docs(query):
      return f"Section 4.2 covers {query}."


  HANDLERS = {"search_docs": search_docs}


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
          reply = client.messages.create(model="claude-3-5-sonnet-20241022", max_tokens=1024, tools=TOOLS, messages=messages)
          messages.append({"role": "assistant", "content": reply.content})
          if reply.stop_reason == "end_turn":
              return "".join(block.text for block in reply.content if block.type == "text")
          if reply.stop_reason != "tool_use":
              raise RuntimeError(f"Stopped early: {reply.stop_reason}")
          calls = [block for block in reply.content if block.type == "tool_use"]
          messages.append({"role": "user", "content": [run_tool(call) for call in calls]})
      raise RuntimeError("No answer after 20 requests")


  print(run_agent("How do I rotate an API token?"))
right: |
  import anthropic

  client = anthropic.Anthropic()
  SCHEMA = {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]}
  TOOLS = [{"name": "search_docs", "description": "Search the product manual.", "input_schema": SCHEMA}]


  def search_docs(query):
      return f"Section 4.2 covers {query}."


  HANDLERS = {"search_docs": search_docs}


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


  print(run_agent("How do I rotate an API token?"))
