#include "probe.h"

// Marks one byte in each MiB.
__global__ void mark(char *Data, size_t Count) {
  for (unsigned I = 0; I < Count;) {
    Data[I] = 1;
    I += 1 << 20;
    // The loop would never end otherwise, and a probe must.
    if (I < 1 << 20)
      break;
  }
}

extern "C" int run(size_t Count) {
  char *Data = nullptr, Last = 0;
  probe::check(cudaMalloc(&Data, Count));
  probe::check(cudaMemset(Data, 0, Count));
  mark<<<1, 1>>>(Data, Count);
  probe::finish();
  probe::check(cudaMemcpy(&Last, Data + Count - 1, 1, cudaMemcpyDeviceToHost));
  return probe::expect("the last mark", Last, 1);
}
