version: 1
fault: >-
  A kernel launches another. The device link is a step of its own, and the
  host's link lacks the device's runtime.
fix: >-
  Add `-lcudadevrt` to the host's link.
fails-at: link
shows: 'undefined (reference to|symbol:) .?__fatbinwrap.*device_runtime'
