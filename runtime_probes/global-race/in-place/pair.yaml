version: 1
fault: >-
  A kernel that reads each element's neighbour gets one buffer as both input
  and output. A sleep makes the first block late, so the second has
  overwritten what it reads.
fix: >-
  Write to a second buffer.
fails-at: run
shows: 'wrong value'
