version: 1
fault: >-
  The start of a row is a product of two `int` values, and passes 2^31.
fix: >-
  Widen a factor before the multiplication.
fails-at: run
shows: 'wrong value'
