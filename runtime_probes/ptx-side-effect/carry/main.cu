#include "probe.h"

__global__ void highWords(int *Out, uint2 A) {
  [[maybe_unused]] unsigned Low;
  unsigned High, Lane = threadIdx.x;
  asm("add.cc.u32 %0, %1, %2;" : "=r"(Low) : "r"(A.x), "r"(Lane));
  asm("addc.u32 %0, %1, 0;" : "=r"(High) : "r"(A.y));
  atomicAdd(Out, High);
}

int main() {
  int *Out = probe::allocate();
  highWords<<<1, 2>>>(Out, make_uint2(0xffffffff, 20));
  return probe::expect("20 + 21", probe::collect(Out), 41);
}
