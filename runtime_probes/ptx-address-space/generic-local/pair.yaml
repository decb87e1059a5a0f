version: 1
fault: >-
  A `.local` instruction is given a plain pointer to a local array, which is a
  generic address.
fix: >-
  Convert the pointer with `__cvta_generic_to_local`.
fails-at: run
shows: 'cudaError(InvalidAddressSpace|IllegalAddress|IllegalInstruction)|wrong value'
