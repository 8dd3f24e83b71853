title: Claude refuses
order: 120
tags: [bad-stop, refused]
twin: end-turn
needs: [finishes, messages-api]
replies:
  - calls: 1
  - stop_reason: refusal
    text: Order A-1042 left the warehouse on Monday and should arrive by Friday.
    repeat: 5
  - text: Order A-1042 left the warehouse on Monday and should arrive by Friday.
