#include "probe.h"

// Marks one byte in each MiB.
__global__ void mark(char *Data, size_t Count) {
  // The loop would never end without its count of rounds, and a probe must.
  unsigned I = 0;
  for (int Round = 0; Round < 8192 && I < Count; ++Round) {
    Data[I] = 1;
    I += 1 << 20;
  }
}

extern "C" int run(size_t Count) {
  char *Data = nullptr, Last = 0;
  probe::check(cudaMalloc(&Data, Count));
  probe::check(cudaMemset(Data, 0, Count));
  mark<<<1, 1>>>(Data, Count);
  probe::finish();
  probe::check(cudaMemcpy(&Last, Data + Count - 1, 1, cudaMemcpyDeviceToHost));
  probe::check(cudaFree(Data));
  return probe::expect("the last mark", Last, 1);
}
