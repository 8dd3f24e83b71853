severity: error
order: 20
skill: stop-rule
title: Any reply with text in it ends the loop
label: Goes on when a reply holds both text and a tool call
checks: |
  The checker sends the same tool call twice: once alone, and once after a sentence such as "Let me look that up".
  Both replies have `stop_reason` `tool_use`. A loop that answers the first and stops at the second takes the presence
  of text for the end of the task.
why: >-
  Claude often says what it is about to do and calls the tool in the same reply. The user then gets that announcement
  as the answer, and the tool never runs.
fix: >-
  Finish only when `stop_reason` is `end_turn`. While it is `tool_use`, run the calls, whatever text comes with them.
sources:
  - https://platform.claude.com/docs/en/build-with-claude/handling-stop-reasons
  - https://platform.claude.com/docs/en/agents-and-tools/tool-use/handle-tool-calls
wrong_line: 32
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
          if reply.stop_reason not in ("end_turn", "tool_use"):
              raise RuntimeError(f"Stopped early: {reply.stop_reason}")
          text = "".join(block.text for block in reply.content if block.type == "text")
          if text or reply.stop_reason == "end_turn":
              return text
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
