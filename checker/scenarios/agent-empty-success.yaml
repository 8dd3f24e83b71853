title: The Agent SDK succeeds with nothing to say
order: 260
needs: [finishes, agent-sdk]
replies:
  - calls: 1
  - stop_reason: end_turn
