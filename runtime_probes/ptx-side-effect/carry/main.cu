#include "probe.h"

__global__ void highWord(int *Out, uint2 A, uint2 B) {
  [[maybe_unused]] unsigned Low;
  unsigned High;
  asm("add.cc.u32 %0, %1, %2;" : "=r"(Low) : "r"(A.x), "r"(B.x));
  asm("addc.u32 %0, %1, %2;" : "=r"(High) : "r"(A.y), "r"(B.y));
  *Out = High;
}

int main() {
  int *Out = probe::allocate();
  highWord<<<1, 1>>>(Out, make_uint2(0xffffffff, 40), make_uint2(1, 1));
  return probe::expect("the high word", probe::collect(Out), 42);
}
