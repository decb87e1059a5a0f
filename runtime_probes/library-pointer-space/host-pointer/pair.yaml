version: 1
fault: >-
  cuBLAS is given a vector on the host's stack.
fix: >-
  Give it one on the device.
fails-at: run
shows: 'cudaErrorIllegalAddress'
passes-with-pageable-access: true
