version: 1
fault: >-
  Only the first warp comes to one barrier, which pairs with the second warp's
  next one. That warp goes on too early, and its exit ends the first one's last
  wait.
fix: >-
  Move the barrier out of the condition.
fails-at: run
shows: 'wrong value'
