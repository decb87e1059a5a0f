version: 1
fault: >-
  A shared library instantiates a kernel template that the program launches.
  The stub is not local, but from CUDA 13 it is hidden in the library.
fix: >-
  Compile both the library and its user with
  `-device-entity-has-hidden-visibility=false`. Both need the shared CUDA
  runtime, so that they use the same one.
fails-at: link
shows: 'undefined (reference to|symbol:) .?void store<int>'
needs-cuda: 13
