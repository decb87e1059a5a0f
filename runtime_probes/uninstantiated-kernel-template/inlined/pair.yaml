version: 1
fault: >-
  A `.cu` file instantiates a launcher only by calling it. At `-O2` that call
  is inlined, and nothing is left for another file to link to.
fix: >-
  Instantiate it explicitly.
fails-at: link
shows: 'undefined (reference to|symbol:) .?void launchStore<int>'
