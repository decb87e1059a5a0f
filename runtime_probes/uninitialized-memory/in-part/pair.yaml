version: 1
fault: >-
  Only the start of a buffer is cleared, and a kernel adds to all of it.
fix: >-
  Clear it all.
fails-at: run
shows: 'the last bin is [0-9]+, not 1'
