title: Several calls in one reply
order: 30
tags: [ordinary, parallel]
replies:
  - calls: 2
  - calls: 3
    text: I will check these together.
  - text: >-
      Both lookups came back, and they agree with each other. The order left the warehouse on Monday, passed through the
      regional depot on Tuesday night, and is booked on a van for Friday morning. If nobody is in, the driver leaves it
      at the nearest collection point, where it is kept for seven days. Nothing more is needed from you.
