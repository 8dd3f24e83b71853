severity: error
order: 110
skill: lifecycle
title: The loop crashes on an ordinary conversation
label: Gets through an ordinary conversation
checks: |
  The checker plays conversations in which nothing goes wrong: valid replies, working tools and a final answer. The
  rule fails if your own code raises or hangs during one.

  A failure that comes from the sandbox, or from something that the checker had to supply, is never counted against
  you.
why: >-
  These are the replies that Claude sends every day, so the loop would fail for real users too.
fix: >-
  Start from the line in the traceback. The SDK's blocks are objects (`block.type`, not `block["type"]`), and only a
  `text` block has `.text`.
sources:
  - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
wrong_line: 33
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
          if reply.stop_reason == "end_turn":
              return "".join(block.text for block in reply.content if block.type == "text")
          if reply.stop_reason != "tool_use":
              raise RuntimeError(f"Stopped early: {reply.stop_reason}")
          calls = [block for block in reply.content if block["type"] == "tool_use"]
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
