version: 1
fault: >-
  A block has a thread for each column, and their number is an input. The
  launch is refused from 1,025 columns.
fix: >-
  Use a block of a fixed size, and loop in the kernel.
fails-at: run
shows: 'cudaErrorInvalid(Value|Configuration)'
