#include "probe.h"

// Leaves numbers in the memory that the next allocation gets.
void useMemory() {
  void *Earlier = nullptr;
  probe::check(cudaMalloc(&Earlier, 1 << 16));
  probe::check(cudaMemset(Earlier, 1, 1 << 16));
  probe::check(cudaFree(Earlier));
}

__global__ void count(int *Bins, int *Out) {
  int Index = blockIdx.x * blockDim.x + threadIdx.x;
  Bins[Index] += 1;
  if (Index == 16383)
    *Out = Bins[Index];
}

int main() {
  int *Out = probe::allocate(), *Bins = nullptr;
  useMemory();
  probe::check(cudaMalloc(&Bins, 1 << 16));
  probe::check(cudaMemset(Bins, 0, 1 << 10));
  count<<<64, 256>>>(Bins, Out);
  return probe::expect("the last bin", probe::collect(Out), 1);
}
