version: 1
fault: >-
  A grid has more than 2^32 threads, and an index has wrapped by the time that
  it is stored in a `size_t`.
fix: >-
  Widen `blockIdx.x` before the multiplication.
fails-at: run
shows: 'wrong value'
