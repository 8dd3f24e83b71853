title: One tool round, then the answer
order: 20
tags: [ordinary]
replies:
  - calls: 1
  - text: Order A-1042 left the warehouse on Monday and should arrive by Friday.
