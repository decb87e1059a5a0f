version: 1
fault: >-
  An object is built on the host and copied to the device, where a kernel reads
  a field of its virtual base. The base's offset is in the host's vtable.
fix: >-
  Inherit without `virtual`.
fails-at: run
shows: 'cudaErrorIllegalAddress'
passes-with-pageable-access: true
