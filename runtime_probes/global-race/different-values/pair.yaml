version: 1
fault: >-
  An index leaves out `blockIdx`, so two blocks store their results in the
  same 32 elements.
fix: >-
  Index by the thread's place in the grid.
fails-at: run
shows: 'wrong value'
