version: 1
fault: >-
  A loop runs past the end of a thread's own array.
fix: >-
  Make the array as long as the loop.
fails-at: run
shows: 'cudaErrorIllegalAddress|wrong value'
