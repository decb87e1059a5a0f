version: 1
fault: >-
  The size of a copy is the number of elements, so only a quarter of them
  arrive.
fix: >-
  Multiply by the element's size.
fails-at: run
shows: 'wrong value'
