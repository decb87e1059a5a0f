#include "probe.h"

__global__ void count(int *Out) { atomicAdd(Out, 1); }

int main() {
  int *Out = probe::allocate();
  count<<<dim3(1, 65536), 1>>>(Out);
  return probe::expect("the thread count", probe::collect(Out), 65536);
}
