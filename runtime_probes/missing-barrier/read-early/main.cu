#include "probe.h"

__global__ void reverse(int *Out) {
  __shared__ int Tile[64];
  Tile[threadIdx.x] = 0;
  __syncthreads();
  if (threadIdx.x >= 32)
    __nanosleep(500000);
  Tile[threadIdx.x] = threadIdx.x;
  int Mirrored = Tile[63 - threadIdx.x];
  if (threadIdx.x == 0)
    *Out = Mirrored;
}

int main() {
  int *Out = probe::allocate();
  reverse<<<1, 64>>>(Out);
  return probe::expect("the first element", probe::collect(Out), 63);
}
