version: 1
fault: >-
  One buffer is freed through two pointers.
fix: >-
  Free it once.
fails-at: run
shows: 'cudaErrorInvalidValue'
