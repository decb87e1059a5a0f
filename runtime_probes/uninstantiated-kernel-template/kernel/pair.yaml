version: 1
fault: >-
  A kernel template is launched where only its declaration is visible, and the
  file that defines it does not instantiate it.
fix: >-
  Move the definition to the header.
fails-at: link
shows: 'undefined (reference to|symbol:) .?void store<int>'
