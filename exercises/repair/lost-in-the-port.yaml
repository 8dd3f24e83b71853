title: Lost in the port
kind: repair
order: 100
skill: lifecycle
summary: A loop ported from another provider gets a 400.
task: |
  This parcel tracker used to run on another provider's chat API. The first request works, and the second is rejected.
  Finish the port.
hints:
  - Read the API's error in the finding. Which field does it name?
  - In the Messages API, results travel in a `user` message.
rules: [invalid-request]
starter_fails: [invalid-request]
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
  import sys

  from anthropic import Anthropic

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

  claude = Anthropic()
  history = [{"role": "user", "content": "Half of order B-2207 is missing. Where is it?"}]

  for step in range(25):
      reply = claude.messages.create(
          model="claude-sonnet-5", max_tokens=2048, tools=TOOLS, messages=history
      )
      if reply.stop_reason == "end_turn":
          break
      if reply.stop_reason != "tool_use":
          sys.exit(f"Stopped early: {reply.stop_reason}")

      history.append({"role": "assistant", "content": reply.content})
      results = []
      for block in reply.content:
          if block.type != "tool_use":
              continue
          result = {"type": "tool_result", "tool_use_id": block.id}
          try:
              output = HANDLERS[block.name](**block.input)
              result["content"] = json.dumps(output)
          except Exception as error:
              result["content"] = f"{block.name} failed: {error!r}"
              result["is_error"] = True
          results.append(result)
      history.append({"role": "tool", "content": results})
  else:
      sys.exit("Gave up after 25 requests")

  print("".join(block.text for block in reply.content if block.type == "text"))
solution: |
  import json
  import sys

  from anthropic import Anthropic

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

  claude = Anthropic()
  history = [{"role": "user", "content": "Half of order B-2207 is missing. Where is it?"}]

  for step in range(25):
      reply = claude.messages.create(
          model="claude-sonnet-5", max_tokens=2048, tools=TOOLS, messages=history
      )
      if reply.stop_reason == "end_turn":
          break
      if reply.stop_reason != "tool_use":
          sys.exit(f"Stopped early: {reply.stop_reason}")

      history.append({"role": "assistant", "content": reply.content})
      results = []
      for block in reply.content:
          if block.type != "tool_use":
              continue
          result = {"type": "tool_result", "tool_use_id": block.id}
          try:
              output = HANDLERS[block.name](**block.input)
              result["content"] = json.dumps(output)
          except Exception as error:
              result["content"] = f"{block.name} failed: {error!r}"
              result["is_error"] = True
          results.append(result)
      history.append({"role": "user", "content": results})
  else:
      sys.exit("Gave up after 25 requests")

  print("".join(block.text for block in reply.content if block.type == "text"))
