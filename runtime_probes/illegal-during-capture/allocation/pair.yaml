version: 1
fault: >-
  `cudaMalloc` is called during a capture.
fix: >-
  Allocate before it.
fails-at: run
shows: 'cudaErrorStreamCaptureUnsupported'
