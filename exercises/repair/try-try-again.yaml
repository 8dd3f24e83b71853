title: Try, try again
kind: repair
order: 200
skill: stop-reasons
summary: Some questions cost twenty identical requests and get no answer.
task: |
  For a few questions, the logs show the same request sent twenty times, and then an error about the cap. The real
  reason appears nowhere. Stop the waste, and report the reason.
hints:
  - What does the loop do when `stop_reason` is `refusal` or `max_tokens`?
  - Asking again helps only if something has changed. Otherwise, leave the loop and say why.
rules: [spins-on-stop]
starter_fails: [spins-on-stop]
scenarios:
  - title: One look-up, two more at once, then an answer
    replies:
      - text: I'll pull up the invoices.
        calls:
          - {tool: list_invoices, input: {account: AC-77}}
      - calls:
          - {tool: get_invoice, input: {invoice_id: INV-301}}
          - {tool: get_invoice, input: {invoice_id: INV-302}}
      - text: No. One charge is the plan, and the other is an extra seat.
starter: |
  import json

  import anthropic

  client = anthropic.Anthropic()
  MAX_REQUESTS = 20

  ACCOUNTS = {"AC-77": ["INV-301", "INV-302"]}
  INVOICES = {"INV-301": "49.00 for the March plan", "INV-302": "49.00 for an extra seat"}


  def list_invoices(account):
      return {"invoices": ACCOUNTS.get(account, [])}


  def get_invoice(invoice_id):
      return {"charge": INVOICES.get(invoice_id, "nothing billed")}


  HANDLERS = {"list_invoices": list_invoices, "get_invoice": get_invoice}
  TOOLS = [
      {
          "name": "list_invoices",
          "description": "List an account's invoices.",
          "input_schema": {
              "type": "object",
              "properties": {"account": {"type": "string"}},
              "required": ["account"],
          },
      },
      {
          "name": "get_invoice",
          "description": "Say what an invoice was for.",
          "input_schema": {
              "type": "object",
              "properties": {"invoice_id": {"type": "string"}},
              "required": ["invoice_id"],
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
              continue
          calls = [block for block in response.content if block.type == "tool_use"]
          messages.append({"role": "assistant", "content": response.content})
          messages.append({"role": "user", "content": [run_tool(call) for call in calls]})
      raise RuntimeError(f"No answer after {MAX_REQUESTS} requests")


  print(run_agent("Was account AC-77 charged twice in March?"))
solution: |
  import json

  import anthropic

  client = anthropic.Anthropic()
  MAX_REQUESTS = 20

  ACCOUNTS = {"AC-77": ["INV-301", "INV-302"]}
  INVOICES = {"INV-301": "49.00 for the March plan", "INV-302": "49.00 for an extra seat"}


  def list_invoices(account):
      return {"invoices": ACCOUNTS.get(account, [])}


  def get_invoice(invoice_id):
      return {"charge": INVOICES.get(invoice_id, "nothing billed")}


  HANDLERS = {"list_invoices": list_invoices, "get_invoice": get_invoice}
  TOOLS = [
      {
          "name": "list_invoices",
          "description": "List an account's invoices.",
          "input_schema": {
              "type": "object",
              "properties": {"account": {"type": "string"}},
              "required": ["account"],
          },
      },
      {
          "name": "get_invoice",
          "description": "Say what an invoice was for.",
          "input_schema": {
              "type": "object",
              "properties": {"invoice_id": {"type": "string"}},
              "required": ["invoice_id"],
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


  print(run_agent("Was account AC-77 charged twice in March?"))
