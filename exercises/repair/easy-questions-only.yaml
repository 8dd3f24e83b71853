title: Easy questions only
kind: repair
order: 30
skill: caps
summary: A research assistant manages short tasks and fails longer ones.
task: |
  This assistant was designed around "search, read, answer". It fails whenever Claude wants to read one more paper.
  Let Claude decide when the work is done, and keep a guard against runaways.
hints:
  - How many requests does a task with three tool rounds need?
  - The count should be a safety net that ordinary tasks never reach.
rules: [cap-as-stop]
starter_fails: [cap-as-stop]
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
  - title: A task of six rounds
    replies:
      - calls:
          - {tool: search_papers, input: {topic: green roofs}}
      - calls:
          - {tool: read_abstract, input: {paper_id: P-17}}
        repeat: 5
      - text: Green roofs cooled top floors by 2 degrees.
starter: |
  import json

  import anthropic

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


  class Assistant:
      def __init__(self, max_steps=3):
          self.client = anthropic.Anthropic()
          self.max_steps = max_steps
          self.history = []

      def ask(self, question):
          self.remember("user", question)
          for _ in range(self.max_steps):
              reply = self.client.messages.create(
                  model="claude-sonnet-5", max_tokens=2048, tools=TOOLS, messages=self.history
              )
              self.remember("assistant", reply.content)
              if self.is_finished(reply):
                  return self.text_of(reply)
              calls = [block for block in reply.content if block.type == "tool_use"]
              self.remember("user", [self.execute(call) for call in calls])
          raise RuntimeError(f"No answer after {self.max_steps} steps")

      def remember(self, role, content):
          self.history.append({"role": role, "content": content})

      def is_finished(self, reply):
          if reply.stop_reason not in ("end_turn", "tool_use"):
              raise RuntimeError(f"Stopped early: {reply.stop_reason}")
          return reply.stop_reason == "end_turn"

      def text_of(self, reply):
          return "".join(block.text for block in reply.content if block.type == "text")

      def execute(self, call):
          result = {"type": "tool_result", "tool_use_id": call.id}
          try:
              return result | {"content": json.dumps(HANDLERS[call.name](**call.input))}
          except Exception as error:
              return result | {"content": f"{call.name} failed: {error!r}", "is_error": True}


  print(Assistant().ask("Do green roofs keep buildings cool?"))
solution: |
  import json

  import anthropic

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


  class Assistant:
      def __init__(self, max_steps=15):
          self.client = anthropic.Anthropic()
          self.max_steps = max_steps
          self.history = []

      def ask(self, question):
          self.remember("user", question)
          for _ in range(self.max_steps):
              reply = self.client.messages.create(
                  model="claude-sonnet-5", max_tokens=2048, tools=TOOLS, messages=self.history
              )
              self.remember("assistant", reply.content)
              if self.is_finished(reply):
                  return self.text_of(reply)
              calls = [block for block in reply.content if block.type == "tool_use"]
              self.remember("user", [self.execute(call) for call in calls])
          raise RuntimeError(f"No answer after {self.max_steps} steps")

      def remember(self, role, content):
          self.history.append({"role": role, "content": content})

      def is_finished(self, reply):
          if reply.stop_reason not in ("end_turn", "tool_use"):
              raise RuntimeError(f"Stopped early: {reply.stop_reason}")
          return reply.stop_reason == "end_turn"

      def text_of(self, reply):
          return "".join(block.text for block in reply.content if block.type == "text")

      def execute(self, call):
          result = {"type": "tool_result", "tool_use_id": call.id}
          try:
              return result | {"content": json.dumps(HANDLERS[call.name](**call.input))}
          except Exception as error:
              return result | {"content": f"{call.name} failed: {error!r}", "is_error": True}


  print(Assistant().ask("Do green roofs keep buildings cool?"))
