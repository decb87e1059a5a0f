version: 1
fault: >-
  A function with 1 KiB of variables enters itself 10 times through a table, so
  no call names it.
fix: >-
  Raise `cudaLimitStackSize` before the launch.
fails-at: run
shows: 'cudaErrorIllegalAddress'
