version: 1
fault: >-
  A header defines a kernel with `__launch_bounds__`, and a `.cpp` file
  includes it. The host compiler does not know CUDA's qualifiers.
fix: >-
  Move the kernel to the `.cu` file.
fails-at: compile
shows: 'answer.h:.*error: '
