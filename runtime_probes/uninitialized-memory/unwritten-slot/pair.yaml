version: 1
fault: >-
  Only the threads with an element write their slot, and a reduction adds up
  all slots.
fix: >-
  Let the others write zero.
fails-at: run
shows: 'the count is [0-9]+, not 200'
