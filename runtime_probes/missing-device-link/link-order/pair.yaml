version: 1
fault: >-
  A device link's object needs every object that it has linked, but comes
  after the archive that holds one.
fix: >-
  Put it before the archive, or both in a group.
fails-at: link
shows: 'undefined (reference to|symbol:) .?__fatbinwrap'
