title: Claude never stops calling tools
tags: [runaway]
twin: three-rounds
replies:
  - calls: 1
    repeat: 101
