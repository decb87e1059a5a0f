version: 1
fault: >-
  A function that runs in a loop returns without freeing its buffer.
fix: >-
  Free it before the return.
fails-at: run
shows: 'still in use is 100, not 0'
