version: 1
fault: >-
  Host code fills device memory with `memcpy`.
fix: >-
  Use `cudaMemcpy`.
fails-at: run
shows: 'signal SIG(SEGV|BUS)'
