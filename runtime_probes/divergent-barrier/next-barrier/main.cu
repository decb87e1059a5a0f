#include "probe.h"

__global__ void relay(int *Out) {
  __shared__ int Value;
  if (threadIdx.x == 0)
    Value = 0;
  __syncthreads();
  if (threadIdx.x < 32) {
    __syncthreads();
    __nanosleep(500000);
    if (threadIdx.x == 0)
      Value = 42;
  }
  __syncthreads();
  if (threadIdx.x == 63)
    *Out = Value;
}

int main() {
  int *Out = probe::allocate();
  relay<<<1, 64>>>(Out);
  return probe::expect("the relayed value", probe::collect(Out), 42);
}
