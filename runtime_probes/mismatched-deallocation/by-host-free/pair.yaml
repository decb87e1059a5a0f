version: 1
fault: >-
  Memory from `cudaMalloc` is given to `free`, which looks for its own header
  before it.
fix: >-
  Free it with `cudaFree`.
fails-at: run
shows: 'signal SIG(SEGV|BUS|ABRT)'
