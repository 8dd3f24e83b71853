title: Add a safety net
kind: build
order: 50
skill: caps
follows: build-tool-errors
summary: Stop a runaway after 10 iterations, and say so.
task: |
  If Claude never stopped calling tools, your loop would never stop paying for it.

  - Allow 10 iterations. `end_turn` is still the normal way out, even on the tenth.
  - When the cap is reached, print or log a warning that includes the word **cap**.

  In real use, that warning is a reason to read the transcript, not to raise the number.
hints:
  - "`for _ in range(10)` can take the place of `while True`."
  - If `end_turn` returns from inside the loop, the line after the loop runs only when the cap is reached.
rules: [no-cap, silent-cap]
starter_fails: [no-cap, request-limit]
scenarios:
  - title: An answer on the tenth request
    replies:
      - calls:
          - {tool: get_order, input: {order_id: A-2077}}
        repeat: 9
      - text: Order A-2077 is still in transit.
  - title: Claude never finishes
    replies:
      - calls:
          - {tool: get_order, input: {order_id: A-2077}}
        repeat: 15
    expect:
      max_requests: 11
      prints: [cap]
solution: |
  import json
  import logging

  import anthropic

  logging.basicConfig(level=logging.INFO)
  client = anthropic.Anthropic()
  MAX_ITERATIONS = 10

  ORDERS = {
      "A-1042": {"status": "delivered", "category": "electronics"},
      "A-2077": {"status": "in transit", "category": "books"},
  }


  def get_order(order_id):
      if order_id not in ORDERS:
          raise ValueError(f"There is no order {order_id}. Ids look like A-1042.")
      return ORDERS[order_id]


  def get_refund_policy(category):
      return {"category": category, "return_days": 14 if category == "electronics" else 30}


  HANDLERS = {"get_order": get_order, "get_refund_policy": get_refund_policy}
  TOOLS = [
      {
          "name": "get_order",
          "description": "Look up an order by its id.",
          "input_schema": {
              "type": "object",
              "properties": {"order_id": {"type": "string"}},
              "required": ["order_id"],
          },
      },
      {
          "name": "get_refund_policy",
          "description": "Get the refund policy for a product category.",
          "input_schema": {
              "type": "object",
              "properties": {"category": {"type": "string"}},
              "required": ["category"],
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
      for _ in range(MAX_ITERATIONS):
          response = client.messages.create(
              model="claude-sonnet-5", max_tokens=1024, tools=TOOLS, messages=messages
          )
          logging.info("stop_reason: %s", response.stop_reason)
          if response.stop_reason == "end_turn":
              return "".join(block.text for block in response.content if block.type == "text")
          if response.stop_reason != "tool_use":
              raise RuntimeError(f"Stopped early: {response.stop_reason}")
          calls = [block for block in response.content if block.type == "tool_use"]
          messages.append({"role": "assistant", "content": response.content})
          messages.append({"role": "user", "content": [run_tool(call) for call in calls]})
      logging.warning("Reached the cap of %d iterations with no answer", MAX_ITERATIONS)
      return "Sorry, I could not finish this request."


  print(run_agent("Can I still return order A-1042?"))
