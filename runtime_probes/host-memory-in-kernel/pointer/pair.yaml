version: 1
fault: >-
  A kernel reads an array on the host's stack through a pointer argument.
fix: >-
  Copy the array to device memory, and pass that.
fails-at: run
shows: 'cudaErrorIllegalAddress'
passes-with-pageable-access: true
