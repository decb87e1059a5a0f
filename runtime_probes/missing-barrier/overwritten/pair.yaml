version: 1
fault: >-
  A loop has no barrier at its end, so the second warp stores the next tile
  while the first, which a sleep makes late, has yet to read the last one.
fix: >-
  End each pass with `__syncthreads()`.
fails-at: run
shows: 'wrong value'
