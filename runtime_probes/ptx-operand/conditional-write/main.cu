#include "probe.h"

__global__ void loadOr(int *Out, const int *From, int Fallback) {
  int Value = Fallback;
  asm volatile("{ .reg .pred p; setp.ne.u64 p, %1, 0; @p ld.s32 %0, [%1]; }"
               : "=r"(Value)
               : "l"(From));
  *Out = Value;
}

int main() {
  int *Out = probe::allocate();
  loadOr<<<1, 1>>>(Out, nullptr, 42);
  return probe::expect("the fallback", probe::collect(Out), 42);
}
