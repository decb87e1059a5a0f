version: 1
fault: >-
  A pointer outlives the temporary object that owns its buffer.
fix: >-
  Give the owner a name.
fails-at: run
shows: 'cudaErrorInvalidValue'
