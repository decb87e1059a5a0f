version: 1
fault: >-
  A destructor frees its buffer after `cudaDeviceReset` has done so.
fix: >-
  End the object before the reset.
fails-at: run
shows: 'cudaErrorInvalidValue'
