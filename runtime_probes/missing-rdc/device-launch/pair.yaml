version: 1
fault: >-
  A kernel launches itself, and its file is compiled without `-rdc`.
fix: >-
  Compile with `-rdc=true`, and link the device runtime.
fails-at: compile
shows: 'error: .*(requires separate compilation|only allowed on the compute_35)'
