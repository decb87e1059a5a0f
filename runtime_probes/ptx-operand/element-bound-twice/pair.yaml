version: 1
fault: >-
  A list of operands binds one element twice and skips its neighbour.
fix: >-
  Bind the skipped element.
fails-at: run
shows: 'wrong value'
