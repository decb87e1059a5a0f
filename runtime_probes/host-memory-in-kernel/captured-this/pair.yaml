version: 1
fault: >-
  A device lambda in a member function names a field. `[=]` captures `this`,
  which points to the host's stack.
fix: >-
  Capture a copy of the object with `*this`.
fails-at: run
shows: 'cudaErrorIllegalAddress'
passes-with-pageable-access: true
