version: 1
fault: >-
  The host waits for a stream while it is captured.
fix: >-
  Leave the wait out.
fails-at: run
shows: 'cudaErrorStreamCaptureUnsupported'
