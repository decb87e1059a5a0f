version: 1
fault: >-
  Host code reads a `__device__` variable that holds a function's address, and
  gets the value of the host's stand-in.
fix: >-
  Read it with `cudaMemcpyFromSymbol`.
fails-at: run
shows: 'wrong value'
