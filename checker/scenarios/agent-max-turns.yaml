title: The Agent SDK runs out of turns
order: 220
tags: [agent-failure]
twin: end-turn
needs: [finishes, agent-sdk]
replies:
  - calls: 1
  - calls: 1
    subtype: error_max_turns
