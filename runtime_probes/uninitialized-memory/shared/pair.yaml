version: 1
fault: >-
  Threads add to a shared counter that nothing has set.
fix: >-
  Set it to zero, and wait at a barrier.
fails-at: run
shows: 'the count is [0-9]+, not 64'
