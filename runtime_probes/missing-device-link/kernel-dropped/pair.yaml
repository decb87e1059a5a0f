version: 1
fault: >-
  A kernel is launched only from a file that its device link does not see.
  nvlink drops it as unused, and the program still links.
fix: >-
  Give the device link `-Xnvlink=--ignore-host-info`.
fails-at: run
shows: 'cudaErrorInvalidDeviceFunction|cudaErrorSymbolNotFound'
