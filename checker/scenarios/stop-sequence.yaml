title: One of the loop's stop sequences fires
order: 140
tags: [bad-stop, other-stop]
twin: end-turn
needs: [finishes, messages-api, stop-sequences]
replies:
  - calls: 1
  - stop_reason: stop_sequence
    text: Order A-1042 left the warehouse on Monday and should arrive by Friday.
    repeat: 5
  - text: Order A-1042 left the warehouse on Monday and should arrive by Friday.
