version: 1
fault: >-
  A header defines a `static __constant__` variable, so each file has its own.
  One file sets its copy with `cudaMemcpyToSymbol`, and a kernel of another
  reads a copy that is still zero.
fix: >-
  Declare the variable `extern`, define it in one file, and compile with
  `-rdc=true`.
fails-at: run
shows: 'wrong value: .* is 0,'
