title: Let Claude correct itself
kind: build
order: 40
skill: tool-errors
follows: build-two-tools
summary: Report a bad order id as an error, and watch Claude try again.
task: |
  A customer types `1042` for `A-1042`. Today `get_order` returns an empty dictionary, and Claude has to guess what
  that means.

  - Make `get_order` fail for an id that is not in `ORDERS`, with a message that says what an id looks like.
  - Send any tool's failure back as a result with `is_error`, and keep the loop going.

  Then open the replay to see Claude correct the id.
hints:
  - Raise a `ValueError` in `get_order`, and catch it where you build the result.
  - Put the `try` around one call. The other calls in the same reply still need their results.
  - "In the `except`, keep the same `tool_use_id`, put the message in `content`, and add `\"is_error\": True`."
rules: [tool-error-crashes, tool-error-unflagged]
starter_fails: [error-reported, tool-error-crashes]
scenarios:
  - title: A wrong id, which Claude then corrects
    replies:
      - calls:
          - {tool: get_order, input: {order_id: '1042'}}
          - {tool: get_refund_policy, input: {category: electronics}}
      - text: That id was missing its prefix. I'll try A-1042.
        calls:
          - {tool: get_order, input: {order_id: A-1042}}
      - text: Yes. Order A-1042 was delivered and can be returned.
    expect:
      failing_calls: [1]
solution: |
  import json
  import logging

  import anthropic

  logging.basicConfig(level=logging.INFO)
  client = anthropic.Anthropic()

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
      while True:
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


  print(run_agent("Can I still return order A-1042?"))
