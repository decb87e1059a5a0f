version: 1
fault: >-
  A library's launcher rounds its grid up from a count, and its kernel has no
  guard.
fix: >-
  Skip the threads that are past the count.
fails-at: run
shows: 'wrong value: the guard value is 7,'
