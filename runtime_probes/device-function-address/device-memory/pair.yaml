version: 1
fault: >-
  Host code fills a table with the addresses of `__device__` functions and
  copies it to constant memory, where a kernel calls through it.
fix: >-
  Initialise the table where it is defined, so that the addresses are taken on
  the device.
fails-at: run
shows: 'cudaError(IllegalAddress|IllegalInstruction|InvalidPc|MisalignedAddress)'
