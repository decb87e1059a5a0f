version: 1
fault: >-
  Host code stores the address of a `__device__` function in a field, and a
  kernel that gets the object calls it.
fix: >-
  Fill the field from a `__device__` variable with `cudaMemcpyFromSymbol`.
fails-at: run
shows: 'cudaError(IllegalAddress|IllegalInstruction|InvalidPc|MisalignedAddress)'
