version: 1
fault: >-
  A kernel writes to an `extern __shared__` array, and its launch gives the
  array no size.
fix: >-
  Give the size in bytes as the launch's third value.
fails-at: run
shows: 'cudaErrorIllegalAddress'
