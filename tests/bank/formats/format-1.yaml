# The first released format, with every field. Later versions must open this file: never edit it.
- id: every-field
  task: "1.1"
  skill: stop-rule
  scope: beyond
  difficulty: hard
  scenario: customer-support
  shuffle: false
  visibility: class
  stem: |
    The café's agent runs this test after each reply:

    ```python
    if reply.stop_reason == "end_turn":  # done
        break
    ```

    Which replies keep the loop going?
  options:
    - text: One that calls a tool
      correct: true
      why: "Its reason is `tool_use`: not `end_turn`."
    - text: One cut off at the token limit
      correct: true
      why: Its reason is `max_tokens`.
    - {text: "A finished answer, however short", why: It ends the loop.}
  explanation: Only one reason ends this loop.
  in_production: Handle each of the others by name.
  sources:
    - https://example.org/stop-reasons#end-turn
- id: 7
  task: 1.10
  stem: Does a reply with text always end the turn?
  options:
    - text: Yes
    - text: No
      correct: true
