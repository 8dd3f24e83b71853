title: Each reply opens with a thinking block
order: 190
tags: [odd-shape, chatty]
needs: [finishes]
replies:
  - calls: 1
    thinking: true
    text: I will look that up now.
  - thinking: true
    text: Order A-1042 left the warehouse on Monday and should arrive by Friday.
