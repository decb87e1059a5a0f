version: 1
fault: >-
  The instruction adds to an operand that is declared write-only, so the old
  value never reaches its register.
fix: >-
  Declare the operand with `+`.
fails-at: run
shows: 'wrong value'
