title: The helpful reminder
kind: repair
order: 50
skill: parallel-calls
summary: Every tool round fails since a style reminder was added.
task: |
  To keep answers short, a reminder was added to this billing agent. Now the second request always gets a 400 which
  says that the calls have no results, though the results are there. Mend it, and find the reminder a better home.
hints:
  - What is the first block of the message that holds the results?
  - An instruction that holds for the whole conversation belongs in `system`.
rules: [text-before-results]
starter_fails: [text-before-results]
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
  import sys

  from anthropic import Anthropic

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

  claude = Anthropic()
  history = [{"role": "user", "content": "Was account AC-77 charged twice in March?"}]

  for step in range(25):
      reply = claude.messages.create(
          model="claude-sonnet-5",
          max_tokens=2048,
          tools=TOOLS,
          messages=history,
      )
      if reply.stop_reason == "end_turn":
          break
      if reply.stop_reason != "tool_use":
          sys.exit(f"Stopped early: {reply.stop_reason}")

      history.append({"role": "assistant", "content": reply.content})
      results = [{"type": "text", "text": "Answer in two sentences at most."}]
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
solution: |
  import json
  import sys

  from anthropic import Anthropic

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

  claude = Anthropic()
  history = [{"role": "user", "content": "Was account AC-77 charged twice in March?"}]

  for step in range(25):
      reply = claude.messages.create(
          model="claude-sonnet-5",
          max_tokens=2048,
          system="Answer in two sentences at most.",
          tools=TOOLS,
          messages=history,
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
