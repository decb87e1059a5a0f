version: 1
fault: >-
  A write-only operand is loaded under a predicate. When that is false, the
  program expects the value from before, which the compiler has dropped.
fix: >-
  Declare the operand with `+`.
fails-at: run
shows: 'wrong value'
