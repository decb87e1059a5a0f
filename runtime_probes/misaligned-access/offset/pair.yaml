version: 1
fault: >-
  A kernel is given a pointer one `int` into an allocation, and reads an `int4`
  there.
fix: >-
  Make the offset a multiple of four elements.
fails-at: run
shows: 'cudaErrorMisalignedAddress'
