title: The Agent SDK never gets valid structured output
order: 250
tags: [agent-failure]
twin: end-turn
needs: [finishes, agent-sdk]
replies:
  - calls: 1
  - calls: 1
    subtype: error_max_structured_output_retries
