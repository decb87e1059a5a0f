version: 1
fault: >-
  cuBLAS is given a dense vector with the increment of a matrix's row.
fix: >-
  Give it the increment 1.
fails-at: run
shows: 'cudaErrorIllegalAddress'
