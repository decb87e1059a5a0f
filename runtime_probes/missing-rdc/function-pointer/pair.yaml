version: 1
fault: >-
  A device function's address is read correctly in one file and called by a
  kernel of another. Without `-rdc` each file is a module of its own, and the
  address means nothing outside it.
fix: >-
  Compile both files with `-rdc=true`.
fails-at: run
shows: 'cudaError(IllegalAddress|IllegalInstruction|InvalidPc|MisalignedAddress)'
