#include "probe.h"

// Leaves numbers in the shared memory of each multiprocessor.
__global__ void useShared(int *Out) {
  __shared__ volatile int Earlier[256];
  Earlier[threadIdx.x] = 7;
  if (Earlier[threadIdx.x] != 7)
    *Out = -1;
}

__global__ void count(int *Out, int Count) {
  __shared__ int Part[256];
  if (threadIdx.x < Count)
    Part[threadIdx.x] = 1;
  __syncthreads();
  for (int Step = 128; Step > 0; Step /= 2) {
    if (threadIdx.x < Step)
      Part[threadIdx.x] += Part[threadIdx.x + Step];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    *Out = Part[0];
}

int main() {
  int *Out = probe::allocate();
  // Loads the kernel now, since that may clear shared memory.
  cudaFuncAttributes Loaded;
  probe::check(cudaFuncGetAttributes(&Loaded, count));
  useShared<<<4096, 256>>>(Out);
  count<<<1, 256>>>(Out, 200);
  return probe::expect("the count", probe::collect(Out), 200);
}
