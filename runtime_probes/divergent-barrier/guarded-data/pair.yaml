version: 1
fault: >-
  The warp that writes a value waits at a barrier, and the warp that reads it
  does not. Its exit ends the wait.
fix: >-
  Move the barrier out of the condition.
fails-at: run
shows: 'wrong value'
