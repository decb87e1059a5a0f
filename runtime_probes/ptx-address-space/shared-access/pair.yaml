version: 1
fault: >-
  A `.shared` instruction is given memory from `cudaMalloc`. Converting the
  address does not move the data.
fix: >-
  Use the generic form of the instruction, with the pointer itself.
fails-at: run
shows: 'cudaError(InvalidAddressSpace|IllegalAddress|IllegalInstruction)|wrong value'
