version: 1
fault: >-
  A kernel calls `cudaMemsetAsync`, which is in the device's runtime, and is
  compiled without `-rdc`.
fix: >-
  Compile it with `-rdc=true`.
fails-at: compile
shows: 'Unresolved extern function ''.*MemsetAsync'
