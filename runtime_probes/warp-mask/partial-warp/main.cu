#include "probe.h"

constexpr int Count = 24;

__global__ void findLeast(int *Out) {
  int Least = threadIdx.x < Count ? 42 + threadIdx.x : 1000;
  for (int Offset = 16; Offset > 0; Offset /= 2)
    Least = min(Least, __shfl_xor_sync(0xffffffff, Least, Offset));
  if (threadIdx.x == 0)
    *Out = Least;
}

int main() {
  int *Out = probe::allocate();
  findLeast<<<1, Count>>>(Out);
  return probe::expect("the least", probe::collect(Out), 42);
}
