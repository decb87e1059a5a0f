version: 1
fault: >-
  A header has a device function that reads `threadIdx`, and a `.cpp` file
  includes it.
fix: >-
  Move the device function to the `.cu` file.
fails-at: compile
shows: 'error: .*(threadIdx.* not declared|undeclared identifier .threadIdx)'
