version: 1
fault: >-
  A kernel of one file builds an object, and a kernel of another calls its
  virtual function. Without `-rdc` the vtable holds offsets into the first
  kernel's code, and the call jumps to that offset in the second.
fix: >-
  Compile both files with `-rdc=true`.
fails-at: run
shows: 'wrong value|cudaError(IllegalAddress|IllegalInstruction|InvalidPc|MisalignedAddress)'
