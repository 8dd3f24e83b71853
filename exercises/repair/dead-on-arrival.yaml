title: Dead on arrival
kind: repair
order: 110
skill: lifecycle
summary: A progress message brings the agent down.
task: |
  A progress line was added to show users what the agent is doing. Now it dies with an `AttributeError` on ordinary
  questions. Keep the progress line and stop the crash.
hints:
  - Which kinds of block can a reply hold, and which of them have a `name`?
  - Print the names of the `tool_use` blocks only. The loop already has a list of them.
rules: [crashes]
starter_fails: [crashes]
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

  import anthropic

  client = anthropic.Anthropic()
  MAX_REQUESTS = 20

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
          print("Using", ", ".join(block.name for block in response.content))
          messages.append({"role": "assistant", "content": response.content})
          messages.append({"role": "user", "content": [run_tool(call) for call in calls]})
      raise RuntimeError(f"No answer after {MAX_REQUESTS} requests")


  print(run_agent("Can I get a seat to Ghent today?"))
solution: |
  import json

  import anthropic

  client = anthropic.Anthropic()
  MAX_REQUESTS = 20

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
          print("Using", ", ".join(call.name for call in calls))
          messages.append({"role": "assistant", "content": response.content})
          messages.append({"role": "user", "content": [run_tool(call) for call in calls]})
      raise RuntimeError(f"No answer after {MAX_REQUESTS} requests")


  print(run_agent("Can I get a seat to Ghent today?"))
