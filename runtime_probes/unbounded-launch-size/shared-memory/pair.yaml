version: 1
fault: >-
  A row is kept in dynamic shared memory, and its length is an input. The
  launch is refused from 12,289 columns, which pass 48 KiB.
fix: >-
  Opt in to the size with `cudaFuncSetAttribute`, and check that call's
  result.
fails-at: run
shows: 'cudaErrorInvalid(Value|Configuration)'
