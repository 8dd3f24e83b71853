severity: warning
order: 60
skill: stop-reasons
title: A cut-off reply is treated as a finished answer
label: Tells a cut-off reply from a finished one
checks: |
  The checker runs two conversations with the same text. One ends with `end_turn` and the other with `max_tokens` or
  `model_context_window_exceeded`. If your loop returns, prints and does the same in both, it cannot tell them apart.

  Logging every `stop_reason` does not count as handling it. Returning it to the caller does.
why: >-
  The reply stopped partway, perhaps in the middle of a sentence or a JSON value. Whoever receives it will take it for
  the whole answer.
fix: >-
  Handle `max_tokens` and `model_context_window_exceeded` apart from `end_turn`: retry with more room, or tell the
  caller that the answer is incomplete.
sources:
  - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
  - https://platform.claude.com/docs/en/build-with-claude/context-windows
wrong_line: 29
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
          reply = client.messages.create(model="claude-sonnet-5", max_tokens=1024, tools=TOOLS, messages=messages)
          messages.append({"role": "assistant", "content": reply.content})
          if reply.stop_reason in ("end_turn", "max_tokens"):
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
