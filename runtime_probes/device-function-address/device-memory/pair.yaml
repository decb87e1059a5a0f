version: 1
fault: >-
  Host code fills a table with the addresses of `__device__` functions and
  copies it to constant memory, where a kernel calls through it.
fix: >-
  Keep the addresses in a `__device__` variable, and fill the table from it
  with `cudaMemcpyFromSymbol`.
fails-at: run
shows: 'cudaError(IllegalAddress|IllegalInstruction|InvalidPc|MisalignedAddress)'
