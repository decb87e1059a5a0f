#include "probe.h"

__global__ void load(int *Out) {
  __shared__ int Value;
  Value = 42;
  size_t Offset = __cvta_generic_to_shared(&Value);
  asm volatile("ld.s32 %0, [%1];" : "=r"(*Out) : "l"(Offset) : "memory");
}

int main() {
  int *Out = probe::allocate();
  load<<<1, 1>>>(Out);
  return probe::expect("the loaded value", probe::collect(Out), 42);
}
