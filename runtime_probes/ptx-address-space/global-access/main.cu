#include "probe.h"

__global__ void addToShared(int *Out) {
  __shared__ int Total;
  Total = 40;
  asm volatile("red.global.add.s32 [%0], 2;" : : "l"(&Total) : "memory");
  *Out = Total;
}

int main() {
  int *Out = probe::allocate();
  addToShared<<<1, 1>>>(Out);
  return probe::expect("the total", probe::collect(Out), 42);
}
