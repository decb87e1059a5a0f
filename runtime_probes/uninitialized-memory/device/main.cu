#include "probe.h"

// Leaves numbers in the memory that the next allocation gets.
void useMemory() {
  void *Earlier = nullptr;
  probe::check(cudaMalloc(&Earlier, 1 << 16));
  probe::check(cudaMemset(Earlier, 1, 1 << 16));
  probe::check(cudaFree(Earlier));
}

__global__ void count(int *Total) { atomicAdd(Total, 1); }

int main() {
  int *Kept = probe::allocate(), *Total = nullptr;
  useMemory();
  probe::check(cudaMalloc(&Total, 1 << 16));
  count<<<1, 64>>>(Total);
  probe::check(cudaFree(Kept));
  return probe::expect("the count", probe::collect(Total), 64);
}
