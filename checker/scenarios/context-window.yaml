title: The answer fills the context window
order: 110
tags: [bad-stop, truncated]
twin: end-turn
needs: [finishes, messages-api]
replies:
  - calls: 1
  - stop_reason: model_context_window_exceeded
    text: Order A-1042 left the warehouse on Monday and should arrive by Friday.
    repeat: 5
  - text: Order A-1042 left the warehouse on Monday and should arrive by Friday.
