version: 1
fault: >-
  The first warp reads global memory that the second writes, with no barrier
  between. A sleep makes the second warp late.
fix: >-
  Put `__syncthreads()` between the write and the read.
fails-at: run
shows: 'wrong value'
