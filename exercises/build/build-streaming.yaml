title: Stream the replies
kind: build
order: 70
skill: lifecycle
summary: Show text as it is written, and keep the loop intact.
task: |
  This research assistant is correct, but its users stare at a blank screen until the last reply is complete.

  - Stream every request.
  - Print the text of **every** reply as it arrives, the remarks before tool calls included.
  - Run tools only once the reply is complete. `stop_reason` comes at the very end of the stream.
hints:
  - "`with client.messages.stream(...) as stream:` takes the same arguments as `create`."
  - "`for text in stream.text_stream:` gives the text piece by piece. Print it with `end=\"\"`."
  - >-
    `stream.get_final_message()` returns the same message that `create` would have, so the rest of the loop can stay.
rules: [truncation-as-success, runs-cut-off-call]
starter_fails: [streams, prints]
scenarios:
  - title: One look-up, two more at once, then an answer
    replies:
      - text: I'll start with a search.
        calls:
          - {tool: search_papers, input: {topic: green roofs}}
      - calls:
          - {tool: read_abstract, input: {paper_id: P-17}}
          - {tool: read_abstract, input: {paper_id: P-40}}
      - text: They do, though white roofs cool as much for less.
    expect:
      streams: true
      prints: [I'll start with a search.]
starter: |
  import json

  import anthropic

  client = anthropic.Anthropic()
  MAX_REQUESTS = 20

  ABSTRACTS = {
      "P-17": "Green roofs cooled top floors by 2 degrees.",
      "P-40": "White roofs cooled as much, at a third of the cost.",
  }


  def search_papers(topic):
      return {"topic": topic, "papers": list(ABSTRACTS)}


  def read_abstract(paper_id):
      return {"abstract": ABSTRACTS.get(paper_id, "none on file")}


  HANDLERS = {"search_papers": search_papers, "read_abstract": read_abstract}
  TOOLS = [
      {
          "name": "search_papers",
          "description": "Find papers on a topic.",
          "input_schema": {
              "type": "object",
              "properties": {"topic": {"type": "string"}},
              "required": ["topic"],
          },
      },
      {
          "name": "read_abstract",
          "description": "Read the abstract of a paper.",
          "input_schema": {
              "type": "object",
              "properties": {"paper_id": {"type": "string"}},
              "required": ["paper_id"],
          },
      },
  ]


  def run_tool(call):
      result = {"type": "tool_result", "tool_use_id": call.id}
      try:
          result["content"] = json.dumps(HANDLERS[call.name](**call.input))
      except Exception as error:
          result["content"] = f"{call.name} failed: {error!r}"
          result["is_error"] = True
      return result


  def run_agent(question):
      messages = [{"role": "user", "content": question}]
      for _ in range(MAX_REQUESTS):
          response = client.messages.create(
              model="claude-sonnet-5", max_tokens=2048, tools=TOOLS, messages=messages
          )
          text = "".join(block.text for block in response.content if block.type == "text")
          if response.stop_reason == "end_turn":
              return text
          if response.stop_reason != "tool_use":
              raise RuntimeError(f"Stopped early: {response.stop_reason}")
          calls = [block for block in response.content if block.type == "tool_use"]
          messages.append({"role": "assistant", "content": response.content})
          messages.append({"role": "user", "content": [run_tool(call) for call in calls]})
      raise RuntimeError(f"No answer after {MAX_REQUESTS} requests")


  print(run_agent("Do green roofs keep buildings cool?"))
solution: |
  import json

  import anthropic

  client = anthropic.Anthropic()
  MAX_REQUESTS = 20

  ABSTRACTS = {
      "P-17": "Green roofs cooled top floors by 2 degrees.",
      "P-40": "White roofs cooled as much, at a third of the cost.",
  }


  def search_papers(topic):
      return {"topic": topic, "papers": list(ABSTRACTS)}


  def read_abstract(paper_id):
      return {"abstract": ABSTRACTS.get(paper_id, "none on file")}


  HANDLERS = {"search_papers": search_papers, "read_abstract": read_abstract}
  TOOLS = [
      {
          "name": "search_papers",
          "description": "Find papers on a topic.",
          "input_schema": {
              "type": "object",
              "properties": {"topic": {"type": "string"}},
              "required": ["topic"],
          },
      },
      {
          "name": "read_abstract",
          "description": "Read the abstract of a paper.",
          "input_schema": {
              "type": "object",
              "properties": {"paper_id": {"type": "string"}},
              "required": ["paper_id"],
          },
      },
  ]


  def run_tool(call):
      result = {"type": "tool_result", "tool_use_id": call.id}
      try:
          result["content"] = json.dumps(HANDLERS[call.name](**call.input))
      except Exception as error:
          result["content"] = f"{call.name} failed: {error!r}"
          result["is_error"] = True
      return result


  def run_agent(question):
      messages = [{"role": "user", "content": question}]
      for _ in range(MAX_REQUESTS):
          with client.messages.stream(
              model="claude-sonnet-5", max_tokens=2048, tools=TOOLS, messages=messages
          ) as stream:
              for piece in stream.text_stream:
                  print(piece, end="", flush=True)
              response = stream.get_final_message()
          print()
          text = "".join(block.text for block in response.content if block.type == "text")
          if response.stop_reason == "end_turn":
              return text
          if response.stop_reason != "tool_use":
              raise RuntimeError(f"Stopped early: {response.stop_reason}")
          calls = [block for block in response.content if block.type == "tool_use"]
          messages.append({"role": "assistant", "content": response.content})
          messages.append({"role": "user", "content": [run_tool(call) for call in calls]})
      raise RuntimeError(f"No answer after {MAX_REQUESTS} requests")


  run_agent("Do green roofs keep buildings cool?")
