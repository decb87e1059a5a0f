#include "probe.h"

__global__ void countTicks(int *Out, int Rounds) {
  long long Last = 0;
#pragma unroll 1
  for (int Round = 0; Round != Rounds; ++Round) {
    long long Now;
    asm("mov.u64 %0, %%clock64;" : "=l"(Now));
    *Out += Now != Last;
    Last = Now;
  }
}

int main() {
  int *Out = probe::allocate();
  countTicks<<<1, 1>>>(Out, 8);
  return probe::expect("the count of readings", probe::collect(Out), 8);
}
