version: 1
fault: >-
  The text names one operand twice and the next never.
fix: >-
  Name each operand where it is meant.
fails-at: run
shows: 'wrong value'
