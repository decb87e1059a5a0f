version: 1
fault: >-
  A kernel calls a `__host__ __device__` template with a function object that
  has only host code. nvcc warns, and drops the call with the code that follows
  it.
fix: >-
  Mark the callee `__host__ __device__`.
fails-at: run
shows: 'wrong value: twice 6'
