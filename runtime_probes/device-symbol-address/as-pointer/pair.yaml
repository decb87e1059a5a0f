version: 1
fault: >-
  Host code passes a `__device__` array to a kernel by name, which gives the
  address of its stand-in on the host.
fix: >-
  Get the device address with `cudaGetSymbolAddress`.
fails-at: run
shows: 'cudaErrorIllegalAddress|wrong value'
