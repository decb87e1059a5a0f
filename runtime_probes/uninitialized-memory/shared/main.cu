#include "probe.h"

// Leaves numbers in the shared memory of each multiprocessor.
__global__ void useShared(int *Out) {
  __shared__ volatile int Earlier[256];
  Earlier[threadIdx.x] = 7;
  if (Earlier[threadIdx.x] != 7)
    *Out = -1;
}

__global__ void count(int *Out) {
  __shared__ int Total;
  atomicAdd(&Total, 1);
  __syncthreads();
  if (threadIdx.x == 0)
    *Out = Total;
}

int main() {
  int *Out = probe::allocate();
  // Loads the kernel now, since that may clear shared memory.
  cudaFuncAttributes Loaded;
  probe::check(cudaFuncGetAttributes(&Loaded, count));
  useShared<<<4096, 256>>>(Out);
  count<<<1, 64>>>(Out);
  return probe::expect("the count", probe::collect(Out), 64);
}
