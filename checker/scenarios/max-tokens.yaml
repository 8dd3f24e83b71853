title: The answer is cut off by max_tokens
order: 90
tags: [bad-stop, truncated]
twin: end-turn
needs: [finishes, messages-api]
replies:
  - calls: 1
  - stop_reason: max_tokens
    text: Order A-1042 left the warehouse on Monday and should arrive by Friday.
    repeat: 5
  - text: Order A-1042 left the warehouse on Monday and should arrive by Friday.
