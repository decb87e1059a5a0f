version: 1
fault: >-
  The second warp leaves a loop one round before the first, and exits. The
  first then adds up its old slots of the tile again.
fix: >-
  Give the loop a bound that is the same for the whole block, and fill the
  spare slots with zero.
fails-at: run
shows: 'wrong value'
