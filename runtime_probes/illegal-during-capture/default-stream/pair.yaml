version: 1
fault: >-
  `cudaMemset` uses the legacy stream while a blocking stream is captured.
fix: >-
  Put it in the captured stream.
fails-at: run
shows: 'cudaErrorStreamCaptureImplicit'
