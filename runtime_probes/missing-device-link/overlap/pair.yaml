version: 1
fault: >-
  One object is in two device links, and the program links both.
fix: >-
  Keep one device link, of all the objects.
fails-at: link
shows: '(multiple definition of|duplicate symbol:) .?__cudaRegisterLinkedBinary'
