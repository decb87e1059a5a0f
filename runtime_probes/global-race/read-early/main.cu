#include "probe.h"

__global__ void reverse(int *Scratch, int *Out) {
  if (threadIdx.x >= 32)
    __nanosleep(500000);
  Scratch[threadIdx.x] = threadIdx.x;
  int Mirrored = Scratch[63 - threadIdx.x];
  if (threadIdx.x == 0)
    *Out = Mirrored;
}

int main() {
  int *Out = probe::allocate(), *Scratch;
  probe::check(cudaMalloc(&Scratch, 64 * sizeof(int)));
  probe::check(cudaMemset(Scratch, 0, 64 * sizeof(int)));
  reverse<<<1, 64>>>(Scratch, Out);
  return probe::expect("the first element", probe::collect(Out), 63);
}
