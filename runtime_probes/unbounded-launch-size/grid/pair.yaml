version: 1
fault: >-
  The grid's y is the number of rows, which is an input. The launch is refused
  from 65,536 rows.
fix: >-
  Put the rows on the grid's x.
fails-at: run
shows: 'cudaErrorInvalid(Value|Configuration)'
