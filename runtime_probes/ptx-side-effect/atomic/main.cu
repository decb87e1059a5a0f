#include "probe.h"

__device__ int increment(int *At) {
  int Old;
  asm("atom.add.s32 %0, [%1], 1;" : "=r"(Old) : "l"(At));
  return Old;
}

__global__ void count(int *Out) { increment(Out); }

int main() {
  int *Out = probe::allocate();
  count<<<1, 32>>>(Out);
  return probe::expect("the count", probe::collect(Out), 32);
}
