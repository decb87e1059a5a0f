version: 1
fault: >-
  Kernels on two streams write one number, and the one that is launched first
  ends last.
fix: >-
  Record an event after the first, and have the second's stream wait for it.
fails-at: run
shows: 'the last value is 1, not 2'
