#include "probe.h"

__global__ void store(int *Out) {
  size_t Address = __cvta_generic_to_shared(Out);
  asm volatile("st.shared.s32 [%0], 42;" : : "l"(Address) : "memory");
}

int main() {
  int *Out = probe::allocate();
  store<<<1, 1>>>(Out);
  return probe::expect("the stored value", probe::collect(Out), 42);
}
