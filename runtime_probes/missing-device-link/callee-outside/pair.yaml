version: 1
fault: >-
  Each of two files has a device link of its own, but a kernel of one calls a
  `__device__` function of the other.
fix: >-
  Do one device link of both.
fails-at: device-link
shows: 'Undefined reference to ''_Z4cubei'''
