version: 1
fault: >-
  A copy is twice as long as its destination.
fix: >-
  Allocate as much as is copied.
fails-at: run
shows: 'cudaErrorInvalidValue'
