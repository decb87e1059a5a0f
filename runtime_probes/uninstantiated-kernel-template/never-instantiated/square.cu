#include "probe.h"
#include "square.h"

template <class T> __global__ void square(T X, int *Out) { *Out = X * X; }

template <class T> int squareOnGpu(T X) {
  int *Out = probe::allocate();
  square<<<1, 1>>>(X, Out);
  return probe::collect(Out);
}
