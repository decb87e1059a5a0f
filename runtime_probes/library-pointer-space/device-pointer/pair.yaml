version: 1
fault: >-
  `cublasSgetrsBatched` writes its status on the host, and is given a place on
  the device.
fix: >-
  Give it a variable of the host.
fails-at: run
shows: 'signal SIGSEGV'
