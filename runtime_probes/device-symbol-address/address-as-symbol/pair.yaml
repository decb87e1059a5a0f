version: 1
fault: >-
  `cudaMemcpyToSymbol` is given `&Scale`. It takes its symbol by reference, so
  it looks up the address of a temporary pointer.
fix: >-
  Pass the variable itself.
fails-at: run
shows: 'cudaErrorInvalidSymbol'
