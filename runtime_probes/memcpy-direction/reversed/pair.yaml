version: 1
fault: >-
  A copy from device memory to a local variable is given
  `cudaMemcpyHostToDevice`.
fix: >-
  Give the kind that the pointers have.
fails-at: run
shows: 'cudaErrorInvalidValue'
