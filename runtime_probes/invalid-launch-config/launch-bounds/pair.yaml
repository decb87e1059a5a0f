version: 1
fault: >-
  A kernel with `__launch_bounds__(128)` is launched with 256 threads a block.
fix: >-
  Keep the block within the bound.
fails-at: run
shows: 'cudaError(InvalidValue|InvalidConfiguration|LaunchOutOfResources)'
