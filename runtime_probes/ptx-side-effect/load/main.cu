#include "probe.h"

__device__ int load(const int *At) {
  unsigned Offset = __cvta_generic_to_shared(At);
  int Value;
  asm("ld.shared.s32 %0, [%1];" : "=r"(Value) : "r"(Offset));
  return Value;
}

__global__ void sumRounds(int *Out, int Rounds) {
  __shared__ int Tile[32];
  int Sum = 0;
#pragma unroll 1
  for (int Round = 1; Round <= Rounds; ++Round) {
    Tile[threadIdx.x] = Round;
    __syncthreads();
    Sum += load(&Tile[31 - threadIdx.x]);
    __syncthreads();
  }
  if (threadIdx.x == 0)
    *Out = Sum;
}

int main() {
  int *Out = probe::allocate();
  sumRounds<<<1, 32>>>(Out, 4);
  return probe::expect("1 + 2 + 3 + 4", probe::collect(Out), 10);
}
