version: 1
fault: >-
  A kernel calls a host function directly.
fix: >-
  Mark the callee `__host__ __device__`.
fails-at: compile
shows: 'calling a __host__ function.* is not allowed'
