version: 1
fault: >-
  The last member of a class exists only on the host. No member moves, but the
  second element of an array does.
fix: >-
  Declare the member on both sides.
fails-at: run
shows: 'wrong value: the weight is 0,'
