#include "probe.h"

template <class T> __device__ T cube(T X);

__global__ void compute(int X, int *Out) { *Out = cube(X); }

int main() {
  int *Out = probe::allocate();
  compute<<<1, 1>>>(3, Out);
  return probe::expect("the cube of 3", probe::collect(Out), 27);
}
