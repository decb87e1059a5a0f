version: 1
fault: >-
  Of two launches that update one number, the second leaves out the non-blocking
  stream.
fix: >-
  Give it the stream.
fails-at: run
shows: 'the number is 21, not 12'
