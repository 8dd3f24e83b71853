title: Claude talks while it calls tools
order: 40
tags: [ordinary, chatty]
replies:
  - calls: 1
    text: I will look that up now.
  - calls: 1
    text: >-
      The first lookup gave part of what is needed, though it leaves a gap. The record shows where the order was packed
      and when, and says nothing of the carrier or of any delay since. A second lookup should fill that in. After that I
      can weigh the two against each other, work out which date to trust, and explain the result in plain terms, along
      with anything that you may want to do about it. None of this changes the order itself, so it is safe to carry on,
      and it should take only a moment.
  - calls: 1
    text: Done, that step is complete and the final answer is nearly finished. Could the carrier have a later date?
  - text: It should arrive by Friday. Would you like the tracking link?
