title: Nothing to see here
kind: repair
order: 140
skill: tool-errors
summary: During an outage, customers were told that they had no invoices.
task: |
  While the billing database was down, this agent told customers that their accounts were empty. Make sure that Claude
  can tell a failure from an empty result.
hints:
  - What does Claude receive when a tool raises?
  - "Send what went wrong as the `content`, and add `\"is_error\": True`."
rules: [tool-error-unflagged]
starter_fails: [tool-error-unflagged]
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
  - title: The database is down
    replies:
      - calls:
          - {tool: list_invoices, input: {account: AC-77}, fails: true}
      - text: I can't reach the billing system just now.
    expect:
      failing_calls: [1]
starter: |
  import json

  import anthropic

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
          except Exception:
              return result | {"content": "[]"}


  print(Assistant().ask("Was account AC-77 charged twice in March?"))
solution: |
  import json

  import anthropic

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


  print(Assistant().ask("Was account AC-77 charged twice in March?"))
