#include "probe.h"

__global__ void fill(int *Data, int Count) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I <= Count)
    Data[I] = 7;
}

int main() {
  // The driver packs small buffers, so the next one starts where this ends.
  int Count = 1024, *Data;
  probe::check(cudaMalloc(&Data, Count * sizeof(int)));
  int *Next = probe::allocate();
  fill<<<Count / 256 + 1, 256>>>(Data, Count);
  return probe::expect("the next buffer", probe::collect(Next), 0);
}
