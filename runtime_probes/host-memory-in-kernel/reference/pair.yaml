version: 1
fault: >-
  A kernel's reference parameter is bound to a local variable of the host.
fix: >-
  Take the parameter by value.
fails-at: run
shows: 'cudaErrorIllegalAddress'
passes-with-pageable-access: true
