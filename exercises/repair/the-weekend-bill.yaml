title: The weekend bill
kind: repair
order: 150
skill: caps
summary: An agent polled the same parcel from Friday to Monday.
task: |
  A parcel was never scanned, and Claude kept checking on it all weekend. The stop rule is right, so keep it. Add what
  is missing.
hints:
  - What ends this loop if `end_turn` never comes?
  - Add a generous limit, and raise or warn when it is reached.
rules: [no-cap]
starter_fails: [no-cap]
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

  client = anthropic.Anthropic()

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
      while True:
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


  print(run_agent("Half of order B-2207 is missing. Where is it?"))
solution: |
  import json

  import anthropic

  client = anthropic.Anthropic()
  MAX_REQUESTS = 20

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


  print(run_agent("Half of order B-2207 is missing. Where is it?"))
