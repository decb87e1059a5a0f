version: 1
fault: >-
  The `-dlink` step leaves out one of the relocatable objects that the program
  links.
fix: >-
  Give every relocatable object to the device link.
fails-at: link
shows: 'undefined (reference to|symbol:) .?__cudaRegisterLinkedBinary.*answer_cu'
