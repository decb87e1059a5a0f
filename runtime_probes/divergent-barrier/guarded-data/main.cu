#include "probe.h"

__global__ void publish(int *Out) {
  __shared__ int Value;
  if (threadIdx.x == 0)
    Value = 0;
  __syncthreads();
  if (threadIdx.x < 32) {
    __nanosleep(500000);
    if (threadIdx.x == 0)
      Value = 42;
    __syncthreads();
  }
  if (threadIdx.x == 63)
    *Out = Value;
}

int main() {
  int *Out = probe::allocate();
  publish<<<1, 64>>>(Out);
  return probe::expect("the published value", probe::collect(Out), 42);
}
