version: 1
fault: >-
  A kernel calls a `__device__` function that another file defines, and neither
  is compiled with `-rdc`.
fix: >-
  Compile both files with `-rdc=true`.
fails-at: compile
shows: 'Unresolved extern function ''_Z4cubei'''
