version: 1
fault: >-
  A `.global` instruction is given the address of a `__shared__` variable.
fix: >-
  Use the generic form of the instruction.
fails-at: run
shows: 'cudaError(InvalidAddressSpace|IllegalAddress|IllegalInstruction)|wrong value'
