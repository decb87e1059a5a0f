version: 1
fault: >-
  A kernel is empty before `sm_80`, and is built for `sm_75`. A newer GPU runs
  that same code.
fix: >-
  Build for `sm_80`.
fails-at: run
shows: 'the answer is 0, not 42'
