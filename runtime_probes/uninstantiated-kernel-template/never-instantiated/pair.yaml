version: 1
fault: >-
  A library's header declares a launcher template and its `.cu` file defines
  it, but nothing instantiates it, so the library holds no code for it. The
  program stands in for a later user, and asks for `squareOnGpu<int>` by its
  mangled name.
fix: >-
  Instantiate the template for each type that the library supports.
fails-at: load
shows: 'undefined symbol: _Z11squareOnGpuIiE'
