title: Ends mid-sentence
kind: repair
order: 170
skill: stop-reasons
summary: Long literature reviews are published half written.
task: |
  The longest reviews from this assistant stop in the middle of a sentence, and the caller publishes them as they are.
  Make sure that the caller can tell.
hints:
  - Which stop reasons does the loop accept as an answer?
  - Two of those mean that the reply was cut off. Let them reach the branch that raises.
rules: [truncation-as-success]
starter_fails: [truncation-as-success]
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
starter: |
  import asyncio
  import json

  import anthropic

  client = anthropic.AsyncAnthropic()
  MAX_REQUESTS = 20
  HAS_ANSWER = {"end_turn", "max_tokens", "model_context_window_exceeded"}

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
          if response.stop_reason in HAS_ANSWER:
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
