version: 1
fault: >-
  Each thread reads the two members of an `int2` at the start of its row, and
  rows are three elements apart.
fix: >-
  Pad the rows to an even number of elements.
fails-at: run
shows: 'cudaErrorMisalignedAddress'
