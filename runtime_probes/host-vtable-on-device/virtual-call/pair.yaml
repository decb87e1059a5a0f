version: 1
fault: >-
  An object is built on the host and copied to the device, where a kernel calls
  its virtual function through the host's vtable.
fix: >-
  Build the object in a kernel, with placement `new`.
fails-at: run
shows: 'cudaError(IllegalAddress|IllegalInstruction|InvalidPc|MisalignedAddress)'
