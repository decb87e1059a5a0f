version: 1
fault: >-
  An event is recorded after it has been destroyed.
fix: >-
  Destroy it last.
fails-at: run
shows: 'cudaError|signal SIG'
