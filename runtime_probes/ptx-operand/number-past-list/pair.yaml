version: 1
fault: >-
  The text counts a `+` operand twice, and so names an operand that is not
  there.
fix: >-
  Number the operands from `%0`, each once.
fails-at: compile
shows: 'asm operand index requested is larger'
