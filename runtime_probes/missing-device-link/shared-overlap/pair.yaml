version: 1
fault: >-
  One object is in the device links of both a program and its shared library.
  The library's copy registers with the program, so the library's kernels are
  never loaded.
fix: >-
  Link the library with `-Bsymbolic`.
fails-at: run
shows: 'cudaError|signal SIG'
