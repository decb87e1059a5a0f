version: 1
fault: >-
  The device link is for an architecture that the object lacks, so nvlink only
  warns and leaves the link to the driver. The driver does not add the
  device's runtime, which the kernel needs.
fix: >-
  Give the link the object's architecture.
fails-at: run
shows: 'cudaError'
