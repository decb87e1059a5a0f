version: 1
fault: >-
  A header launches a kernel in an inline function, and a `.cpp` file includes
  it.
fix: >-
  Move the function's body to the `.cu` file, and leave its declaration in the
  header.
fails-at: compile
shows: 'error: expected (primary-)?expression'
