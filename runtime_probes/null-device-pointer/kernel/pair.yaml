version: 1
fault: >-
  An optional output is null, and the kernel writes it all the same.
fix: >-
  Test the pointer.
fails-at: run
shows: 'cudaErrorIllegalAddress'
