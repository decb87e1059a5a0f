version: 1
fault: >-
  A block of 24 threads finds a minimum with `__shfl_xor_sync`, and so reads
  eight lanes that do not exist.
fix: >-
  Launch a whole warp, whose extra threads bring a value that is above all
  others.
fails-at: run
shows: 'wrong value'
