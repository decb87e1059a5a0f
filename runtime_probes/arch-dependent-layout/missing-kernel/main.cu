#include "probe.h"

template <class T> __global__ void store(T Value, T *Out) { *Out = Value; }

int main() {
  int *Out = probe::allocate();
#ifndef __CUDA_ARCH__
  store<<<1, 1>>>(5, Out);
#endif
  return probe::expect("the value", probe::collect(Out), 5);
}
