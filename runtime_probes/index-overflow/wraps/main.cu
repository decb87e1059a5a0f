#include "probe.h"

__global__ void lastIndex(int *Out) {
  size_t Index = blockIdx.x * blockDim.x + threadIdx.x;
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 1023)
    *Out = (Index + 1) >> 30;
}

int main() {
  int *Out = probe::allocate();
  lastIndex<<<5 << 20, 1024>>>(Out);
  return probe::expect("the count of 2^30 threads", probe::collect(Out), 5);
}
