version: 1
fault: >-
  The size of an allocation is the number of elements, so a copy of them all
  does not fit.
fix: >-
  Multiply by the element's size.
fails-at: run
shows: 'cudaErrorInvalidValue'
