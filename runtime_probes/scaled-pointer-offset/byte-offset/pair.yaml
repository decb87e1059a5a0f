version: 1
fault: >-
  An index is multiplied by `sizeof(int)` and added to an `int *`, so a kernel
  writes element 12 instead of element 3.
fix: >-
  Add the index alone.
fails-at: run
shows: 'wrong value'
