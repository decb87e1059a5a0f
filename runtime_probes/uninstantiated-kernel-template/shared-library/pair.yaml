version: 1
fault: >-
  A plug-in calls a launcher template with a type that nothing instantiates it
  for. A shared library may have undefined symbols, so everything links.
fix: >-
  Add the explicit instantiation to the `.cu` file.
fails-at: load
shows: 'undefined symbol: _Z11squareOnGpuIiE'
