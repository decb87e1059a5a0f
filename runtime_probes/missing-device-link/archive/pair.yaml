version: 1
fault: >-
  A static library of code compiled with `-rdc` is linked into a C++ program,
  and no step links its device code.
fix: >-
  Give the library to an `nvcc -dlink` step, and link the object that it makes.
fails-at: link
shows: 'undefined (reference to|symbol:) .?__cudaRegisterLinkedBinary'
