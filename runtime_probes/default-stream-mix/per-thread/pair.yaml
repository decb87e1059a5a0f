version: 1
fault: >-
  Under `--default-stream per-thread`, the second of two launches that update
  one number leaves out an ordinary stream.
fix: >-
  Give it the stream.
fails-at: run
shows: 'the number is 21, not 12'
