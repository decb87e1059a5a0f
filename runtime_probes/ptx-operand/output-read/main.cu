#include "probe.h"

__global__ void add(int *Out, int Sum, int More) {
  asm("add.s32 %0, %0, %1;" : "=r"(Sum) : "r"(More));
  *Out = Sum;
}

int main() {
  int *Out = probe::allocate();
  add<<<1, 1>>>(Out, 40, 2);
  return probe::expect("40 + 2", probe::collect(Out), 42);
}
