#include "probe.h"

__global__ void count(int *Out) { atomicAdd(Out, 1); }

int main() {
  int *Out = probe::allocate();
  count<<<1, dim3(64, 32)>>>(Out);
  return probe::expect("the thread count", probe::collect(Out), 2048);
}
