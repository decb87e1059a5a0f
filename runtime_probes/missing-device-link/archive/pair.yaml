version: 1
fault: >-
  A static library of code compiled with `-rdc` is linked into a C++ program,
  and no step links its device code.
fix: >-
  Device-link the library's objects, and put the result in the library.
fails-at: link
shows: 'undefined (reference to|symbol:) .?__cudaRegisterLinkedBinary'
