version: 1
fault: >-
  A shared library instantiates a launcher, but is compiled with
  `-fvisibility=hidden` and does not export it.
fix: >-
  Give its declaration default visibility.
fails-at: link
shows: 'undefined (reference to|symbol:) .?void launchStore<int>'
