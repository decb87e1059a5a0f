#include "probe.h"

__global__ void last(int *Out) {
  extern __shared__ int Tile[];
  Tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x == 0)
    *Out = Tile[blockDim.x - 1];
}

int main() {
  int *Out = probe::allocate();
  last<<<1, 1024>>>(Out);
  return probe::expect("the last slot", probe::collect(Out), 1023);
}
