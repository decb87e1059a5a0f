version: 1
fault: >-
  A count of just over 2^31 is passed to a kernel's `int` parameter. It turns
  negative there, and the guard lets no thread through.
fix: >-
  Give the parameter 64 bits.
fails-at: run
shows: 'wrong value: the last mark is 0, not 1'
