version: 1
fault: >-
  A guard has `<=` for `<`, so one thread writes past its buffer and into the
  next allocation.
fix: >-
  Compare with `<`.
fails-at: run
shows: 'wrong value: the next buffer is 7,'
