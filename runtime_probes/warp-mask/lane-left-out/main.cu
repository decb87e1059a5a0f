#include "probe.h"

__global__ void fetch(int *Out) {
  if (threadIdx.x < 16) {
    int Fetched = __shfl_sync(0x0000ffff, *Out + threadIdx.x + 22, 20);
    if (threadIdx.x == 0)
      *Out = Fetched;
  }
}

int main() {
  int *Out = probe::allocate();
  fetch<<<1, 32>>>(Out);
  return probe::expect("the value of lane 20", probe::collect(Out), 42);
}
