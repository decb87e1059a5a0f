#include "probe.h"

__global__ void answer(int *Out) {
#if __CUDA_ARCH__ >= 800
  *Out = 42;
#endif
}

int main() {
  int *Out = probe::allocate();
  answer<<<1, 1>>>(Out);
  return probe::expect("the answer", probe::collect(Out), 42);
}
