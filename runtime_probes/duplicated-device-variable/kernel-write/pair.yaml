version: 1
fault: >-
  A header defines a `static __device__` variable, so each file has its own
  even with `-rdc`. A kernel of one file counts in its copy, and a kernel of
  another reads a copy that is still zero.
fix: >-
  Declare the variable `extern`, and define it in one file.
fails-at: run
shows: 'wrong value: .* is 0,'
