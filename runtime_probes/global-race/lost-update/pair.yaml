version: 1
fault: >-
  Each of 256 threads adds 1 to the same counter with `+=`.
fix: >-
  Add with `atomicAdd`.
fails-at: run
shows: 'wrong value'
