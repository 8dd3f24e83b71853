title: The API answers 429 (rate limit) three times
order: 200
tags: [api-error]
needs: [finishes, messages-api]
replies:
  - calls: 1
  - error: 429
    repeat: 3
  - text: Order A-1042 left the warehouse on Monday and should arrive by Friday.
