version: 1
fault: >-
  A copy comes before its destination is allocated.
fix: >-
  Allocate it first.
fails-at: run
shows: 'cudaErrorInvalidValue'
