version: 1
fault: >-
  `cudaLaunchKernel` refuses a launch, and its result is thrown away. No later
  call reports it.
fix: >-
  Check the result. Here a smaller block is then tried.
fails-at: run
shows: 'wrong value: the mark is 0,'
