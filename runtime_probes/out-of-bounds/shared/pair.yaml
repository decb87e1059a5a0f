version: 1
fault: >-
  A launch gives the number of elements as the size of dynamic shared memory.
fix: >-
  Give the size in bytes.
fails-at: run
shows: 'cudaErrorIllegalAddress|wrong value'
