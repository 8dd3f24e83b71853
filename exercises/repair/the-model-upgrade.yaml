title: The model upgrade
kind: repair
order: 220
skill: lifecycle
summary: A newer model made a reliable agent crash on its last step.
task: |
  This assistant ran for months. After a move to a model that thinks before it answers, it does all the work and then
  crashes. It has also raised the odd `IndexError`. One change mends both.
hints:
  - What is the first block of a reply from a model that thinks? And of an empty reply?
  - Join the text of every block whose `type` is `"text"`.
rules: [assumes-reply-shape]
starter_fails: [assumes-reply-shape]
scenarios:
  - title: One look-up, two more at once, then an answer
    replies:
      - text: I'll look at today's trains.
        calls:
          - {tool: find_trains, input: {city: Ghent}}
      - calls:
          - {tool: free_seats, input: {train: IC-512}}
          - {tool: free_seats, input: {train: IC-530}}
      - text: IC-512 is full, but IC-530 has 14 seats.
starter: |
  import json

  import anthropic

  ROUTES = {"Ghent": ["IC-512", "IC-530"]}
  SEATS = {"IC-512": 0, "IC-530": 14}


  def find_trains(city):
      return {"trains": ROUTES.get(city, [])}


  def free_seats(train):
      return {"train": train, "seats": SEATS.get(train, 0)}


  HANDLERS = {"find_trains": find_trains, "free_seats": free_seats}
  TOOLS = [
      {
          "name": "find_trains",
          "description": "List today's trains to a city.",
          "input_schema": {
              "type": "object",
              "properties": {"city": {"type": "string"}},
              "required": ["city"],
          },
      },
      {
          "name": "free_seats",
          "description": "Count the free seats on a train.",
          "input_schema": {
              "type": "object",
              "properties": {"train": {"type": "string"}},
              "required": ["train"],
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
          return reply.content[0].text

      def execute(self, call):
          result = {"type": "tool_result", "tool_use_id": call.id}
          try:
              return result | {"content": json.dumps(HANDLERS[call.name](**call.input))}
          except Exception as error:
              return result | {"content": f"{call.name} failed: {error!r}", "is_error": True}


  print(Assistant().ask("Can I get a seat to Ghent today?"))
solution: |
  import json

  import anthropic

  ROUTES = {"Ghent": ["IC-512", "IC-530"]}
  SEATS = {"IC-512": 0, "IC-530": 14}


  def find_trains(city):
      return {"trains": ROUTES.get(city, [])}


  def free_seats(train):
      return {"train": train, "seats": SEATS.get(train, 0)}


  HANDLERS = {"find_trains": find_trains, "free_seats": free_seats}
  TOOLS = [
      {
          "name": "find_trains",
          "description": "List today's trains to a city.",
          "input_schema": {
              "type": "object",
              "properties": {"city": {"type": "string"}},
              "required": ["city"],
          },
      },
      {
          "name": "free_seats",
          "description": "Count the free seats on a train.",
          "input_schema": {
              "type": "object",
              "properties": {"train": {"type": "string"}},
              "required": ["train"],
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


  print(Assistant().ask("Can I get a seat to Ghent today?"))
