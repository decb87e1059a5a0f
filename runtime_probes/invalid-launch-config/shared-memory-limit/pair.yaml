version: 1
fault: >-
  A launch asks for 64 KiB of dynamic shared memory, and the limit is 48 KiB
  unless the kernel opts in.
fix: >-
  Raise the kernel's limit with `cudaFuncSetAttribute`.
fails-at: run
shows: 'cudaErrorInvalid(Value|Configuration)'
