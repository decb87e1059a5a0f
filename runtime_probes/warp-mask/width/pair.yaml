version: 1
fault: >-
  A shuffle has a width of 12, so the warp is not divided into groups of 12.
fix: >-
  Work out the source lane, and leave the width at 32.
fails-at: run
shows: 'wrong value'
