title: The early sign-off
kind: repair
order: 10
skill: stop-rule
summary: An on-call assistant sometimes ends in the middle of its diagnosis.
task: |
  An engineer asked why checkout was slow and got this: "The root cause is not clear yet, so I'll check payments."
  Then nothing. Most other investigations finish properly. Make them all finish.
hints:
  - The reply that ended the run also held a tool call. Which method decided that the run was over?
  - "`is_finished` has two ways to say yes. Only one of them comes from the API."
rules: [stops-on-text]
starter_fails: [stops-on-text]
scenarios:
  - title: One look-up, two more at once, then an answer
    replies:
      - text: I'll check what checkout relies on.
        calls:
          - {tool: dependencies, input: {service: checkout}}
      - calls:
          - {tool: check_health, input: {service: payments}}
          - {tool: check_health, input: {service: inventory}}
      - text: Checkout is waiting on payments, which has been timing out since 09:12.
  - title: Claude mentions a root cause in passing
    replies:
      - text: The root cause is not clear yet, so I'll check payments.
        calls:
          - {tool: check_health, input: {service: payments}}
      - text: Payments has been timing out since 09:12.
starter: |
  import json

  import anthropic

  DEPENDENCIES = {"checkout": ["payments", "inventory"]}
  HEALTH = {"payments": "timing out since 09:12"}


  def dependencies(service):
      return {"relies_on": DEPENDENCIES.get(service, [])}


  def check_health(service):
      return {"health": HEALTH.get(service, "healthy")}


  HANDLERS = {"dependencies": dependencies, "check_health": check_health}
  TOOLS = [
      {
          "name": "dependencies",
          "description": "List the services that one relies on.",
          "input_schema": {
              "type": "object",
              "properties": {"service": {"type": "string"}},
              "required": ["service"],
          },
      },
      {
          "name": "check_health",
          "description": "Report the health of a service.",
          "input_schema": {
              "type": "object",
              "properties": {"service": {"type": "string"}},
              "required": ["service"],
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
          found_it = "root cause" in self.text_of(reply).lower()
          return found_it or reply.stop_reason == "end_turn"

      def text_of(self, reply):
          return "".join(block.text for block in reply.content if block.type == "text")

      def execute(self, call):
          result = {"type": "tool_result", "tool_use_id": call.id}
          try:
              return result | {"content": json.dumps(HANDLERS[call.name](**call.input))}
          except Exception as error:
              return result | {"content": f"{call.name} failed: {error!r}", "is_error": True}


  print(Assistant().ask("Why is checkout slow?"))
solution: |
  import json

  import anthropic

  DEPENDENCIES = {"checkout": ["payments", "inventory"]}
  HEALTH = {"payments": "timing out since 09:12"}


  def dependencies(service):
      return {"relies_on": DEPENDENCIES.get(service, [])}


  def check_health(service):
      return {"health": HEALTH.get(service, "healthy")}


  HANDLERS = {"dependencies": dependencies, "check_health": check_health}
  TOOLS = [
      {
          "name": "dependencies",
          "description": "List the services that one relies on.",
          "input_schema": {
              "type": "object",
              "properties": {"service": {"type": "string"}},
              "required": ["service"],
          },
      },
      {
          "name": "check_health",
          "description": "Report the health of a service.",
          "input_schema": {
              "type": "object",
              "properties": {"service": {"type": "string"}},
              "required": ["service"],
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


  print(Assistant().ask("Why is checkout slow?"))
