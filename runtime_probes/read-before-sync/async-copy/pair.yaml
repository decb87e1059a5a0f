version: 1
fault: >-
  The host reads pinned memory straight after `cudaMemcpyAsync` has been told to
  fill it.
fix: >-
  Wait for the stream first.
fails-at: run
shows: 'the answer is 0, not 42'
