#include "probe.h"

__global__ void sum(int *Out, int4 V) {
  asm("add.s32 %0, %1, %2; add.s32 %0, %0, %3; add.s32 %0, %0, %4;"
      : "=r"(*Out)
      : "r"(V.x), "r"(V.y), "r"(V.w), "r"(V.w));
}

int main() {
  int *Out = probe::allocate();
  sum<<<1, 1>>>(Out, make_int4(1, 20, 300, 4000));
  return probe::expect("the sum", probe::collect(Out), 4321);
}
