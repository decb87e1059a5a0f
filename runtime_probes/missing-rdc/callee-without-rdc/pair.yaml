version: 1
fault: >-
  A kernel compiled with `-rdc` calls a `__device__` function whose file is
  compiled without it.
fix: >-
  Compile the file that defines the function with `-rdc=true` too.
fails-at: device-link
shows: 'Undefined reference to ''_Z4cubei'''
