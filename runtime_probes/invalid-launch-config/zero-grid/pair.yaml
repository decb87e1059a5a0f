version: 1
fault: >-
  The number of blocks is 100 / 256, which is zero.
fix: >-
  Round the division up.
fails-at: run
shows: 'cudaErrorInvalid(Value|Configuration)'
