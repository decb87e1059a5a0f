version: 1
fault: >-
  A `.cpp` file calls a template that launches a kernel, with a type that the
  `.cu` file does not instantiate it for.
fix: >-
  Add the explicit instantiation to the `.cu` file.
fails-at: link
shows: 'undefined (reference to|symbol:) .?int squareOnGpu<int>'
