version: 1
fault: >-
  An atomic is not `volatile` and its result is unused, so the compiler deletes
  it.
fix: >-
  Make the statement `volatile`, with a `"memory"` clobber.
fails-at: run
shows: 'wrong value'
