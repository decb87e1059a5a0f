version: 1
fault: >-
  A load has neither `volatile` nor a clobber, so the compiler lifts it out of
  the loop that rewrites the memory.
fix: >-
  Make the statement `volatile`, with a `"memory"` clobber.
fails-at: run
shows: 'wrong value'
