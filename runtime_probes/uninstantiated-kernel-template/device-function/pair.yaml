version: 1
fault: >-
  Under `-rdc`, a kernel calls a `__device__` template that another file
  defines and does not instantiate.
fix: >-
  Add the explicit instantiation to that file.
fails-at: device-link
shows: 'Undefined reference to ''_Z4cubeIi'
