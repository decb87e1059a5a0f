#include "probe.h"

__global__ void last(int *Out) {
  extern __shared__ int Tile[];
  for (int I = threadIdx.x; I < 8192; I += blockDim.x)
    Tile[I] = I;
  __syncthreads();
  *Out = Tile[8191];
}

int main() {
  int *Out = probe::allocate();
  last<<<1, 256, 8192>>>(Out);
  return probe::expect("the last", probe::collect(Out), 8191);
}
