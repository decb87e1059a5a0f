version: 1
fault: >-
  The grid is computed for blocks of 256 threads, and launched with blocks of
  128.
fix: >-
  Use one block size for both.
fails-at: run
shows: 'wrong value: the last mark is 0,'
