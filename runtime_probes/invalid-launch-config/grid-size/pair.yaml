version: 1
fault: >-
  A grid has 65536 blocks in y, and the limit is 65535.
fix: >-
  Put the long dimension in x.
fails-at: run
shows: 'cudaErrorInvalid(Value|Configuration)'
