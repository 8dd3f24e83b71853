title: A stop reason that does not exist yet
order: 160
tags: [bad-stop, other-stop]
twin: end-turn
needs: [finishes, messages-api]
replies:
  - calls: 1
  - stop_reason: some_future_reason
    text: Order A-1042 left the warehouse on Monday and should arrive by Friday.
    repeat: 5
  - text: Order A-1042 left the warehouse on Monday and should arrive by Friday.
