version: 1
fault: >-
  A kernel only traps before `sm_80`, and is built for `sm_75`. A newer GPU
  runs that same code.
fix: >-
  Build for `sm_80`.
fails-at: run
shows: 'cudaErrorLaunchFailure'
