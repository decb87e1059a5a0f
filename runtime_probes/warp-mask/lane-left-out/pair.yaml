version: 1
fault: >-
  The lower 16 lanes shuffle among themselves, but read from lane 20.
fix: >-
  Let the source lane make the call too, and name it in the mask.
fails-at: run
shows: 'wrong value'
