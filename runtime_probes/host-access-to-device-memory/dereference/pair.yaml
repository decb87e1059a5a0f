version: 1
fault: >-
  Host code reads a kernel's result through a pointer from `cudaMalloc`.
fix: >-
  Copy the value to the host with `cudaMemcpy`.
fails-at: run
shows: 'signal SIG(SEGV|BUS)'
