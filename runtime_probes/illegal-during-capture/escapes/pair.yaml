version: 1
fault: >-
  One of two launches leaves out the captured stream, so it runs once and is
  not in the graph.
fix: >-
  Give it the stream.
fails-at: run
shows: 'the count is [23], not 4'
