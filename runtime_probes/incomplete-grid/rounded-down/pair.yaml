version: 1
fault: >-
  The grid is the count divided by the block, rounded down, so the last
  elements get no thread.
fix: >-
  Round up.
fails-at: run
shows: 'wrong value: the last mark is 0,'
