version: 1
fault: >-
  A kernel adds to a buffer that comes straight from `cudaMalloc`.
fix: >-
  Clear it first.
fails-at: run
shows: 'the count is [0-9]+, not 64'
