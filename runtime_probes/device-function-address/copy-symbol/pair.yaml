version: 1
fault: >-
  `cudaMemcpyFromSymbol` is given a `__device__` function where it takes a
  device variable.
fix: >-
  Give it a `__device__` variable that holds the address.
fails-at: run
shows: 'cudaErrorInvalidSymbol'
