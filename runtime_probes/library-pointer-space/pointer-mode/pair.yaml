version: 1
fault: >-
  A factor is on the device, and the handle is left in the host's pointer
  mode.
fix: >-
  Set the pointer mode.
fails-at: run
shows: 'signal SIGSEGV'
