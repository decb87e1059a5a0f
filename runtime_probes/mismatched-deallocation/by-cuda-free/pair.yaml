version: 1
fault: >-
  Pinned memory from `cudaMallocHost` is given to `cudaFree`.
fix: >-
  Free it with `cudaFreeHost`.
fails-at: run
shows: 'cudaErrorInvalid(Value|DevicePointer)'
