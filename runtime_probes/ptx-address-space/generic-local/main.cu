#include "probe.h"

__global__ void pick(int *Out, int Index) {
  int Table[8];
  for (int I = 0; I != 8; ++I)
    Table[I] = 41 + I * Index;
  asm volatile("ld.local.s32 %0, [%1];"
               : "=r"(*Out)
               : "l"(Table + Index)
               : "memory");
}

int main() {
  int *Out = probe::allocate();
  pick<<<1, 1>>>(Out, 1);
  return probe::expect("Table[1]", probe::collect(Out), 42);
}
