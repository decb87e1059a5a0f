version: 1
fault: >-
  Each iteration allocates a buffer, and only the last is freed.
fix: >-
  Free each in its iteration.
fails-at: run
shows: 'still in use is 99, not 0'
