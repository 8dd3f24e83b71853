title: Three tool rounds, then the answer
order: 10
tags: [baseline, ordinary]
replies:
  - calls: 1
    repeat: 3
  - text: Order A-1042 left the warehouse on Monday and should arrive by Friday.
