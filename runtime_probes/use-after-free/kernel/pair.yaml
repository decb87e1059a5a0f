version: 1
fault: >-
  A kernel writes to a buffer that has been freed.
fix: >-
  Free it after the launch.
fails-at: run
shows: 'cudaErrorIllegalAddress'
