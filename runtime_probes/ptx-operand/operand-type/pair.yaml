version: 1
fault: >-
  A pointer is bound with `"r"`, which is for 32-bit integers.
fix: >-
  Bind it with `"l"`.
fails-at: compile
shows: 'asm operand type size.* does not match'
