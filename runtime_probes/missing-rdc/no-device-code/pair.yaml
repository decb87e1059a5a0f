version: 1
fault: >-
  A kernel calls a function that is declared `__host__ __device__` but defined
  in a `.cpp` file, which has no device code. `-rdc` alone does not help.
fix: >-
  Move the definition into the header, as an inline function.
fails-at: device-link
shows: 'Undefined reference to ''_Z4cubei'''
