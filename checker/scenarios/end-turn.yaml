title: One tool round, then the answer
tags: [ordinary]
replies:
  - calls: 1
  - text: Order A-1042 left the warehouse on Monday and should arrive by Friday.
