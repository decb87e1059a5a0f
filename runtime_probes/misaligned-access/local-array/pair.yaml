version: 1
fault: >-
  A thread's own array of `int` is written as an `int4`, and the compiler has
  put it four bytes into the stack frame.
fix: >-
  Declare the array with `__align__(16)`.
fails-at: run
shows: 'cudaErrorMisalignedAddress'
