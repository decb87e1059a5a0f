version: 1
fault: >-
  Both files are compiled with `-rdc`, but the one that defines the
  `__device__` function is left out of the link.
fix: >-
  Link its object too.
fails-at: device-link
shows: 'Undefined reference to ''_Z4cubei'''
