title: Return to sender
kind: repair
order: 70
skill: history
summary: The API says that a result matches no call.
task: |
  The tools of this on-call script run and return the right data, but the API answers the second request with a 400
  about ids. Get the results accepted.
hints:
  - Compare the id in the result with the ids in Claude's reply.
  - A reply has an `id`, and so does each `tool_use` block in it.
rules: [wrong-tool-use-id]
starter_fails: [wrong-tool-use-id]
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
starter: |
  import json
  import sys

  from anthropic import Anthropic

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

  claude = Anthropic()
  history = [{"role": "user", "content": "Why is checkout slow?"}]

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
          result = {"type": "tool_result", "tool_use_id": reply.id}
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

  claude = Anthropic()
  history = [{"role": "user", "content": "Why is checkout slow?"}]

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
