severity: warning
order: 90
skill: stop-reasons
title: The loop keeps asking again after a stop that it does not handle
label: Does not repeat a request that cannot succeed
checks: |
  The checker answers every request with the same stop reason, such as `max_tokens` or `refusal`. The rule fails if
  your loop asks again more than three times with nothing changed that would help. A higher `max_tokens` or another
  model is such a change.
why: >-
  The same request is likely to stop in the same way. The loop pays for every attempt and hides the real reason behind
  its cap.
fix: >-
  Give every other `stop_reason` a branch that changes the request or leaves the loop. Where a plain retry can help,
  as after `schema_enforcement_failed`, allow only one or two.
sources:
  - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
wrong_line: 30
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
          if reply.stop_reason == "end_turn":
              return "".join(block.text for block in reply.content if block.type == "text")
          if reply.stop_reason == "tool_use":
              messages.append({"role": "assistant", "content": reply.content})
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
