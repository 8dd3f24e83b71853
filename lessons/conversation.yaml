# The worked conversation. `message` is what joins the history; a reply also has its `stop_reason`.
- message: {role: user, content: [{type: text, text: "Is my flight on time? Booking QX7L2."}]}
  note: The request also holds both tool definitions.
- message:
    role: assistant
    content:
      - {type: text, text: I'll find your booking first.}
      - {type: tool_use, id: toolu_01, name: find_booking, input: {reference: QX7L2}}
  stop_reason: tool_use
  note: There is text, but Claude has not finished. Your code runs `find_booking`.
- message:
    role: user
    content: [{type: tool_result, tool_use_id: toolu_01, content: "Flight TP1353, Lisbon, today at 16:05"}]
  note: Sent after the question and Claude's turn, so the request holds three messages.
- message:
    role: assistant
    content: [{type: tool_use, id: toolu_02, name: flight_status, input: {flight: TP1353}}]
  stop_reason: tool_use
  note: Claude took the flight number from the last result. Your code runs `flight_status`.
- message:
    role: user
    content: [{type: tool_result, tool_use_id: toolu_02, content: "Delayed by 40 minutes, gate 12"}]
  note: The request now holds all five messages.
- message:
    role: assistant
    content: [{type: text, text: "Your flight to Lisbon is 40 minutes late. It now leaves at 16:45 from gate 12."}]
  stop_reason: end_turn
  note: The loop ends, and this text is the answer.
