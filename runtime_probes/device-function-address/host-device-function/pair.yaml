version: 1
fault: >-
  Host code passes a `__host__ __device__` function to a kernel, which gets the
  address of the host version.
fix: >-
  Make the function a template argument, so that device code names it.
fails-at: run
shows: 'cudaError(IllegalAddress|IllegalInstruction|InvalidPc|MisalignedAddress)'
