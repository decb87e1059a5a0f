version: 1
fault: >-
  The 64-bit result of `mul.wide.s32` is bound to a 32-bit register.
fix: >-
  Bind a 64-bit variable with `"=l"`.
fails-at: compile
shows: 'Arguments mismatch for instruction'
