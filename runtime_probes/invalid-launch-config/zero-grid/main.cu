#include "probe.h"

__global__ void count(int Size, int *Out) {
  if (blockIdx.x * blockDim.x + threadIdx.x < Size)
    atomicAdd(Out, 1);
}

int main() {
  int *Out = probe::allocate();
  const int Size = 100, Block = 256;
  count<<<Size / Block, Block>>>(Size, Out);
  return probe::expect("the thread count", probe::collect(Out), 100);
}
