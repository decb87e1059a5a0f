#include "probe.h"

__global__ void store(int *Out) {
  asm volatile("st.local.s32 [%0], 42;" : : "l"(Out) : "memory");
}

int main() {
  int *Out = probe::allocate();
  store<<<1, 1>>>(Out);
  return probe::expect("the stored value", probe::collect(Out), 42);
}
