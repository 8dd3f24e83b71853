title: The Agent SDK is interrupted
order: 240
tags: [agent-failure]
twin: end-turn
needs: [finishes, agent-sdk]
replies:
  - calls: 1
  - calls: 1
    subtype: error_during_execution
