#include "probe.h"

// Leaves numbers on the stack, where the next function's array will be.
__device__ __noinline__ int useStack(int Count) {
  volatile int Earlier[64];
  for (int I = 0; I < 64; ++I)
    Earlier[I] = 7;
  return Earlier[Count] - 7;
}

__device__ __noinline__ int firstBin(int Count) {
  int Bins[64];
  for (int I = 0; I < Count; ++I)
    Bins[I * I % 64] += 1;
  return Bins[Count % 4];
}

__global__ void count(int *Out, int Count) {
  Count += useStack(Count);
  *Out = firstBin(Count);
}

int main() {
  int *Out = probe::allocate();
  count<<<1, 1>>>(Out, 8);
  return probe::expect("the first bin", probe::collect(Out), 1);
}
