version: 1
fault: >-
  A kernel that synchronises its grid is launched with `<<<>>>`. It has no
  barrier to wait on, and traps.
fix: >-
  Launch it with `cudaLaunchCooperativeKernel`.
fails-at: run
shows: 'cudaError(LaunchFailure|IllegalInstruction)'
