version: 1
fault: >-
  A kernel is defined in a `.cpp` file that includes
  `device_launch_parameters.h`. That header declares `threadIdx`, so the file
  compiles, but nothing defines it for the host.
fix: >-
  Compile the file as CUDA: rename it to `.cu`, or pass `-x cu`.
fails-at: link
shows: 'undefined (reference to|symbol:) .?threadIdx'
