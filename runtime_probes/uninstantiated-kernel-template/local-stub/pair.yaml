version: 1
fault: >-
  A kernel template is instantiated in one file and launched in another. From
  CUDA 13, without `-rdc`, its host stub is local to the first file.
fix: >-
  Compile both files with `-static-global-template-stub=false`.
fails-at: link
shows: 'undefined (reference to|symbol:) .?void store<int>'
needs-cuda: 13
