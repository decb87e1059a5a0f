version: 1
fault: >-
  A loop goes through more than 2^32 bytes with an `unsigned` index, which
  starts again from zero and never reaches the end.
fix: >-
  Make the index a `size_t`.
fails-at: run
shows: 'wrong value: the last mark is 0, not 1'
