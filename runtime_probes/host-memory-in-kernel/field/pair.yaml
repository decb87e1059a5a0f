version: 1
fault: >-
  A struct is passed to a kernel by value, but its pointer field still points to
  host memory.
fix: >-
  Copy what the field points to as well, and store the device pointer in the
  field.
fails-at: run
shows: 'cudaErrorIllegalAddress'
passes-with-pageable-access: true
