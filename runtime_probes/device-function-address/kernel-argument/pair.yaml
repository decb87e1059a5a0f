version: 1
fault: >-
  Host code takes the address of a `__device__` function and passes it to a
  kernel, which calls it.
fix: >-
  Keep the address in a `__device__` variable and read it with
  `cudaMemcpyFromSymbol`.
fails-at: run
shows: 'cudaError(IllegalAddress|IllegalInstruction|InvalidPc|MisalignedAddress)'
