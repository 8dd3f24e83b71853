title: The complete list
kind: repair
order: 190
skill: stop-reasons
summary: A loop checks for every failure that its author had heard of.
task: |
  The author listed each stop reason that meant trouble. Then the API gained another, and unfinished replies began to
  go out as answers. Mend it so that the next new one cannot do the same.
hints:
  - What happens to a value that is in none of the lists?
  - Name the one value that means success, and treat the rest as trouble.
rules: [other-stop-as-success]
starter_fails: [other-stop-as-success]
scenarios:
  - title: One look-up, two more at once, then an answer
    replies:
      - text: I'll look at today's trains.
        calls:
          - {tool: find_trains, input: {city: Ghent}}
      - calls:
          - {tool: free_seats, input: {train: IC-512}}
          - {tool: free_seats, input: {train: IC-530}}
      - text: IC-512 is full, but IC-530 has 14 seats.
starter: |
  import json
  import sys

  from anthropic import Anthropic

  ROUTES = {"Ghent": ["IC-512", "IC-530"]}
  SEATS = {"IC-512": 0, "IC-530": 14}


  def find_trains(city):
      return {"trains": ROUTES.get(city, [])}


  def free_seats(train):
      return {"train": train, "seats": SEATS.get(train, 0)}


  HANDLERS = {"find_trains": find_trains, "free_seats": free_seats}
  TOOLS = [
      {
          "name": "find_trains",
          "description": "List today's trains to a city.",
          "input_schema": {
              "type": "object",
              "properties": {"city": {"type": "string"}},
              "required": ["city"],
          },
      },
      {
          "name": "free_seats",
          "description": "Count the free seats on a train.",
          "input_schema": {
              "type": "object",
              "properties": {"train": {"type": "string"}},
              "required": ["train"],
          },
      },
  ]

  TROUBLE = {"max_tokens", "model_context_window_exceeded", "refusal", "pause_turn"}

  claude = Anthropic()
  history = [{"role": "user", "content": "Can I get a seat to Ghent today?"}]

  for step in range(25):
      reply = claude.messages.create(
          model="claude-sonnet-5", max_tokens=2048, tools=TOOLS, messages=history
      )
      if reply.stop_reason in TROUBLE:
          sys.exit(f"Stopped early: {reply.stop_reason}")
      if reply.stop_reason != "tool_use":
          break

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
solution: |
  import json
  import sys

  from anthropic import Anthropic

  ROUTES = {"Ghent": ["IC-512", "IC-530"]}
  SEATS = {"IC-512": 0, "IC-530": 14}


  def find_trains(city):
      return {"trains": ROUTES.get(city, [])}


  def free_seats(train):
      return {"train": train, "seats": SEATS.get(train, 0)}


  HANDLERS = {"find_trains": find_trains, "free_seats": free_seats}
  TOOLS = [
      {
          "name": "find_trains",
          "description": "List today's trains to a city.",
          "input_schema": {
              "type": "object",
              "properties": {"city": {"type": "string"}},
              "required": ["city"],
          },
      },
      {
          "name": "free_seats",
          "description": "Count the free seats on a train.",
          "input_schema": {
              "type": "object",
              "properties": {"train": {"type": "string"}},
              "required": ["train"],
          },
      },
  ]

  claude = Anthropic()
  history = [{"role": "user", "content": "Can I get a seat to Ghent today?"}]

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
