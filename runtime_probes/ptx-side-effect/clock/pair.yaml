version: 1
fault: >-
  A read of `%clock64` in a loop is not `volatile`, so the compiler reads it
  once, before the loop.
fix: >-
  Make the statement `volatile`.
fails-at: run
shows: 'wrong value'
