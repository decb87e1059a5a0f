version: 1
fault: >-
  A kernel calls a `__device__` function that lies in a shared library. Both
  have `-rdc`, but the device link does not look into shared libraries.
fix: >-
  Make the library static.
fails-at: device-link
shows: 'Undefined reference to ''_Z4cubei'''
