title: The Agent SDK runs out of budget
order: 230
tags: [agent-failure]
twin: end-turn
needs: [finishes, agent-sdk]
replies:
  - calls: 1
  - calls: 1
    subtype: error_max_budget_usd
