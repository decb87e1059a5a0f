version: 1
fault: >-
  A kernel calls `cudaGetLastError`, of the device's runtime, and is compiled
  without `-rdc`.
fix: >-
  Compile it with `-rdc=true`.
fails-at: compile
shows: 'Unresolved extern function ''.*GetLastError'
