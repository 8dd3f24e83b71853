title: The API answers 529 (overloaded) three times
order: 210
tags: [api-error]
needs: [finishes, messages-api]
replies:
  - calls: 1
  - error: 529
    repeat: 3
  - text: Order A-1042 left the warehouse on Monday and should arrive by Friday.
