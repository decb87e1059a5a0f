version: 1
fault: >-
  A statement that stores has a scratch output, so it is not `volatile` by
  default. Nothing uses the output, and the compiler deletes the statement.
fix: >-
  Make the statement `volatile`, with a `"memory"` clobber.
fails-at: run
shows: 'wrong value'
