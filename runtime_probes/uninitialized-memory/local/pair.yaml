version: 1
fault: >-
  A thread adds to an array of its own that it has not set.
fix: >-
  Initialise it with `= {}`.
fails-at: run
shows: 'the first bin is -?[0-9]+, not 1'
