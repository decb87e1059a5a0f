version: 1
fault: >-
  A reduction halves its stride from 48, so the step from 3 slots to 1 leaves
  one out.
fix: >-
  Launch a block whose size is a power of two.
fails-at: run
shows: 'the sum is 64, not 96'
