version: 1
fault: >-
  A kernel's parameter has a member that only the host sees, so the device reads
  the next one from the wrong place.
fix: >-
  Declare the member on both sides.
fails-at: run
shows: 'wrong value: the gain is 0,'
