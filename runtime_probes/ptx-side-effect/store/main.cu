#include "probe.h"

__global__ void storeTwice(int *Out, int X) {
  [[maybe_unused]] int Scratch;
  asm("add.s32 %0, %2, %2; st.s32 [%1], %0;"
      : "=r"(Scratch)
      : "l"(Out), "r"(X));
}

int main() {
  int *Out = probe::allocate();
  storeTwice<<<1, 1>>>(Out, 21);
  return probe::expect("the stored value", probe::collect(Out), 42);
}
