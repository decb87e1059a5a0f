version: 1
fault: >-
  A tile's dimensions are the wrong way round. Each index stays in the array,
  but rows overlap.
fix: >-
  Swap the dimensions.
fails-at: run
shows: 'wrong value'
