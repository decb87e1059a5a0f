version: 1
fault: >-
  A block of 64 by 32 has 2048 threads, and the limit is 1024.
fix: >-
  Launch more blocks of fewer threads.
fails-at: run
shows: 'cudaErrorInvalid(Value|Configuration)'
