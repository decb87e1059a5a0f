version: 1
fault: >-
  The size of a `cudaMemset` is a product of two `unsigned` values, and passes
  2^32. Only the first row is set.
fix: >-
  Widen a factor before the multiplication.
fails-at: run
shows: 'wrong value: the last byte is 0, not 1'
