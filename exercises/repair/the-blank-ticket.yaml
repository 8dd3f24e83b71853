title: The blank ticket
kind: repair
order: 180
skill: stop-reasons
summary: Some tickets are closed with an empty reply.
task: |
  Whatever `ask` returns is sent to the customer, and the ticket is closed. A few tickets were closed with nothing in
  the reply, though the API answered 200. Those should have gone to a person.
hints:
  - A 200 does not mean that Claude did the task. Which stop reasons count as finished here?
  - "Treat `refusal` as a failure: raise, or return something that the caller cannot take for an answer."
rules: [refusal-as-success]
starter_fails: [refusal-as-success]
scenarios:
  - title: One look-up, two more at once, then an answer
    replies:
      - text: I'll see how that order was packed.
        calls:
          - {tool: list_parcels, input: {order_id: B-2207}}
      - calls:
          - {tool: track_parcel, input: {parcel_id: PX-881}}
          - {tool: track_parcel, input: {parcel_id: PX-882}}
      - text: One parcel came on Monday. The other is held at the depot.
starter: |
  import json

  import anthropic

  ORDERS = {"B-2207": ["PX-881", "PX-882"]}
  PARCELS = {"PX-881": "delivered on Monday", "PX-882": "held at the depot"}


  def list_parcels(order_id):
      return {"parcels": ORDERS.get(order_id, [])}


  def track_parcel(parcel_id):
      return {"where": PARCELS.get(parcel_id, "not scanned yet")}


  HANDLERS = {"list_parcels": list_parcels, "track_parcel": track_parcel}
  TOOLS = [
      {
          "name": "list_parcels",
          "description": "List the parcels of an order.",
          "input_schema": {
              "type": "object",
              "properties": {"order_id": {"type": "string"}},
              "required": ["order_id"],
          },
      },
      {
          "name": "track_parcel",
          "description": "Say where a parcel is.",
          "input_schema": {
              "type": "object",
              "properties": {"parcel_id": {"type": "string"}},
              "required": ["parcel_id"],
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
          if reply.stop_reason not in ("end_turn", "refusal", "tool_use"):
              raise RuntimeError(f"Stopped early: {reply.stop_reason}")
          return reply.stop_reason != "tool_use"

      def text_of(self, reply):
          return "".join(block.text for block in reply.content if block.type == "text")

      def execute(self, call):
          result = {"type": "tool_result", "tool_use_id": call.id}
          try:
              return result | {"content": json.dumps(HANDLERS[call.name](**call.input))}
          except Exception as error:
              return result | {"content": f"{call.name} failed: {error!r}", "is_error": True}


  print(Assistant().ask("Half of order B-2207 is missing. Where is it?"))
solution: |
  import json

  import anthropic

  ORDERS = {"B-2207": ["PX-881", "PX-882"]}
  PARCELS = {"PX-881": "delivered on Monday", "PX-882": "held at the depot"}


  def list_parcels(order_id):
      return {"parcels": ORDERS.get(order_id, [])}


  def track_parcel(parcel_id):
      return {"where": PARCELS.get(parcel_id, "not scanned yet")}


  HANDLERS = {"list_parcels": list_parcels, "track_parcel": track_parcel}
  TOOLS = [
      {
          "name": "list_parcels",
          "description": "List the parcels of an order.",
          "input_schema": {
              "type": "object",
              "properties": {"order_id": {"type": "string"}},
              "required": ["order_id"],
          },
      },
      {
          "name": "track_parcel",
          "description": "Say where a parcel is.",
          "input_schema": {
              "type": "object",
              "properties": {"parcel_id": {"type": "string"}},
              "required": ["parcel_id"],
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


  print(Assistant().ask("Half of order B-2207 is missing. Where is it?"))
