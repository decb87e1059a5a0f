#include "probe.h"

__global__ void sumTiles(int *Out) {
  __shared__ int Tile[64];
  int Sum = 0;
  for (int Pass = 1; Pass <= 2; ++Pass) {
    Tile[threadIdx.x] = Pass;
    __syncthreads();
    if (threadIdx.x < 32)
      __nanosleep(500000);
    Sum += Tile[63 - threadIdx.x];
  }
  if (threadIdx.x == 0)
    *Out = Sum;
}

int main() {
  int *Out = probe::allocate();
  sumTiles<<<1, 64>>>(Out);
  return probe::expect("1 + 2", probe::collect(Out), 3);
}
