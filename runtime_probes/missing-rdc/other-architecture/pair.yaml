version: 1
fault: >-
  The file that defines a `__device__` function is compiled only for a newer
  architecture than its caller and the link.
fix: >-
  Compile it for the link's architecture.
fails-at: device-link
shows: 'Undefined reference to ''_Z4cubei'''
