version: 1
fault: >-
  A function that runs in a loop makes an array of 16 MiB, and does not free
  it.
fix: >-
  Free it before the return.
fails-at: run
shows: 'the loss of 256 MiB is 1, not 0'
