version: 1
fault: >-
  One stream copies the result of a kernel that is still running on another.
fix: >-
  Record an event after the kernel, and have the copy's stream wait for it.
fails-at: run
shows: 'the answer is 0, not 42'
