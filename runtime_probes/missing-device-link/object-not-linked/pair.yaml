version: 1
fault: >-
  An object with only device code is in the device link, but not in the
  host's.
fix: >-
  Give it to the host's link too.
fails-at: link
shows: 'undefined (reference to|symbol:) .?__fatbinwrap'
