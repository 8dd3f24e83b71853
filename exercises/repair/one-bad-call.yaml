title: One bad call
kind: repair
order: 120
skill: tool-errors
summary: A single timeout throws away a whole research run.
task: |
  The paper index times out now and then. When it does, the run ends in a traceback and everything read so far is
  lost. Let Claude hear about the failure and carry on.
hints:
  - Where does the exception go when a tool raises?
  - Catch it in `run_tool`, so that the other calls keep their results, and return a result with `is_error`.
rules: [tool-error-crashes]
starter_fails: [tool-error-crashes]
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
  - title: One of two calls fails
    replies:
      - calls:
          - {tool: read_abstract, input: {paper_id: P-17}, fails: true}
          - {tool: read_abstract, input: {paper_id: P-40}}
      - calls:
          - {tool: read_abstract, input: {paper_id: P-17}}
      - text: Both kinds of roof keep a building cool.
    expect:
      failing_calls: [1]
starter: |
  import asyncio
  import json

  import anthropic

  client = anthropic.AsyncAnthropic()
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


  async def run_tool(call):
      output = HANDLERS[call.name](**call.input)
      return {"type": "tool_result", "tool_use_id": call.id, "content": json.dumps(output)}


  async def run_agent(question):
      messages = [{"role": "user", "content": question}]
      for _ in range(MAX_REQUESTS):
          response = await client.messages.create(
              model="claude-sonnet-5", max_tokens=2048, tools=TOOLS, messages=messages
          )
          text = "".join(block.text for block in response.content if block.type == "text")
          if response.stop_reason == "end_turn":
              return text
          if response.stop_reason != "tool_use":
              raise RuntimeError(f"Stopped early: {response.stop_reason}")
          calls = [block for block in response.content if block.type == "tool_use"]
          messages.append({"role": "assistant", "content": response.content})
          results = await asyncio.gather(*(run_tool(call) for call in calls))
          messages.append({"role": "user", "content": results})
      raise RuntimeError(f"No answer after {MAX_REQUESTS} requests")


  print(asyncio.run(run_agent("Do green roofs keep buildings cool?")))
solution: |
  import asyncio
  import json

  import anthropic

  client = anthropic.AsyncAnthropic()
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


  async def run_tool(call):
      result = {"type": "tool_result", "tool_use_id": call.id}
      try:
          result["content"] = json.dumps(HANDLERS[call.name](**call.input))
      except Exception as error:
          result["content"] = f"{call.name} failed: {error!r}"
          result["is_error"] = True
      return result


  async def run_agent(question):
      messages = [{"role": "user", "content": question}]
      for _ in range(MAX_REQUESTS):
          response = await client.messages.create(
              model="claude-sonnet-5", max_tokens=2048, tools=TOOLS, messages=messages
          )
          text = "".join(block.text for block in response.content if block.type == "text")
          if response.stop_reason == "end_turn":
              return text
          if response.stop_reason != "tool_use":
              raise RuntimeError(f"Stopped early: {response.stop_reason}")
          calls = [block for block in response.content if block.type == "tool_use"]
          messages.append({"role": "assistant", "content": response.content})
          results = await asyncio.gather(*(run_tool(call) for call in calls))
          messages.append({"role": "user", "content": results})
      raise RuntimeError(f"No answer after {MAX_REQUESTS} requests")


  print(asyncio.run(run_agent("Do green roofs keep buildings cool?")))
