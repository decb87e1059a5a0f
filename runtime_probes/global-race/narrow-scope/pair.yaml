version: 1
fault: >-
  Two blocks hand over their parts of a sum by a ticket, with fences that hold
  only within a block. The last block reads an old value of the other's part.
fix: >-
  Use `__threadfence()`.
fails-at: run
shows: 'wrong value'
