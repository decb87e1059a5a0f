#include "probe.h"

__global__ void corner(int *Out) {
  __shared__ int Tile[8][4];
  Tile[threadIdx.y][threadIdx.x] = threadIdx.x + 8 * threadIdx.y;
  __syncthreads();
  atomicAdd(Out, Tile[threadIdx.y][threadIdx.x]);
}

int main() {
  int *Out = probe::allocate();
  corner<<<1, dim3(8, 4)>>>(Out);
  return probe::expect("the sum", probe::collect(Out), 496);
}
