version: 1
fault: >-
  A function with 64 bytes of variables calls itself 100 levels deep, on the
  default stack of 1 KiB.
fix: >-
  Raise `cudaLimitStackSize` before the launch.
fails-at: run
shows: 'cudaErrorIllegalAddress'
