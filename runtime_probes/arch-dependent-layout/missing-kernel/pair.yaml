version: 1
fault: >-
  The only launch of a kernel template is hidden from the device compiler, which
  therefore does not instantiate it.
fix: >-
  Launch it outside the test of `__CUDA_ARCH__`.
fails-at: run
shows: 'cudaError(InvalidDeviceFunction|InvalidResourceHandle|SymbolNotFound)'
