version: 1
fault: >-
  An instruction with no state space is given an offset into shared memory.
fix: >-
  Add `.shared` to the instruction.
fails-at: run
shows: 'cudaError(InvalidAddressSpace|IllegalAddress|IllegalInstruction)|wrong value'
