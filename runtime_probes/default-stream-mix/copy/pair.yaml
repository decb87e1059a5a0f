version: 1
fault: >-
  `cudaMemcpy` fetches the result of a kernel that runs on a non-blocking
  stream.
fix: >-
  Copy in that stream, with `cudaMemcpyAsync`.
fails-at: run
shows: 'the answer is 0, not 42'
