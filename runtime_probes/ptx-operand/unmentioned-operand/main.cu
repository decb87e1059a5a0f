#include "probe.h"

__global__ void multiplyAdd(int *Out, int A, int B, int C) {
  asm("mad.lo.s32 %0, %1, %2, %2;" : "=r"(*Out) : "r"(A), "r"(B), "r"(C));
}

int main() {
  int *Out = probe::allocate();
  multiplyAdd<<<1, 1>>>(Out, 5, 8, 2);
  return probe::expect("5 * 8 + 2", probe::collect(Out), 42);
}
