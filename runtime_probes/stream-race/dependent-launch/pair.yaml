version: 1
fault: >-
  A kernel is launched with programmatic stream serialization, and reads the
  result of the kernel before it without waiting. The pair needs compute
  capability 9.0.
fix: >-
  Call `cudaGridDependencySynchronize()` before the read.
fails-at: run
shows: 'the answer is 0, not 42'
