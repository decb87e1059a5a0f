version: 1
fault: >-
  A kernel reads an `extern __constant__` variable that another file defines,
  without `-rdc`. nvcc warns, and turns the declaration into a second variable,
  which is zero.
fix: >-
  Compile both files with `-rdc=true`.
fails-at: run
shows: 'wrong value: .* is 0,'
