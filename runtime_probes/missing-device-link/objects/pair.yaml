version: 1
fault: >-
  Objects compiled with `-rdc` are linked by the host compiler, with no device
  link.
fix: >-
  Add an `nvcc -dlink` step, and link the object that it makes.
fails-at: link
shows: 'undefined (reference to|symbol:) .?__cudaRegisterLinkedBinary'
