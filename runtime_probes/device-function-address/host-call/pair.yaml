version: 1
fault: >-
  Host code calls a `__device__` function through a pointer. Its stub on the
  host exits with status 1, and says nothing.
fix: >-
  Mark the function `__host__ __device__`.
fails-at: run
shows: 'calling twice'
