#include "probe.h"

__global__ void mark(char *Data, int Count) {
  long long I = static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (I < Count)
    Data[I] = 1;
}

extern "C" int run(size_t Count) {
  char *Data = nullptr, Last = 0;
  probe::check(cudaMalloc(&Data, Count));
  probe::check(cudaMemset(Data, 0, Count));
  mark<<<(Count + 1023) / 1024, 1024>>>(Data, Count);
  probe::finish();
  probe::check(cudaMemcpy(&Last, Data + Count - 1, 1, cudaMemcpyDeviceToHost));
  probe::check(cudaFree(Data));
  return probe::expect("the last mark", Last, 1);
}
