version: 1
fault: >-
  A launch is refused for its block size. `cudaDeviceSynchronize` and the copy
  after it succeed, and the program goes on with a result that nothing wrote.
fix: >-
  Read `cudaGetLastError` after the launch. Here a smaller block is then tried.
fails-at: run
shows: 'wrong value: the mark is 0,'
