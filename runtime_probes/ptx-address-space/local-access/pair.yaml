version: 1
fault: >-
  A `.local` instruction is given memory from `cudaMalloc`.
fix: >-
  Use the generic form of the instruction.
fails-at: run
shows: 'cudaError(InvalidAddressSpace|IllegalAddress|IllegalInstruction)|wrong value'
