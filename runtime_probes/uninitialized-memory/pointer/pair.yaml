version: 1
fault: >-
  A helper allocates into its own copy of a pointer, and the caller's stays
  unset.
fix: >-
  Take the pointer by reference.
fails-at: run
shows: 'cudaErrorInvalidValue'
