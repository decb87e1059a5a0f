version: 1
fault: >-
  The host waits for an event that was recorded before the copy that it then
  reads.
fix: >-
  Record the event after the copy.
fails-at: run
shows: 'the answer is 0, not 42'
