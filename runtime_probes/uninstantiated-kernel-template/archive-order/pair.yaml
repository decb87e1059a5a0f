version: 1
fault: >-
  The archive that instantiates a launcher comes before the archive that calls
  it.
fix: >-
  Swap the two, or put them in a group.
fails-at: link
shows: 'undefined (reference to|symbol:) .?void launchStore<int>'
