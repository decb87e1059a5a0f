#include "probe.h"

__device__ int cube(int X);

__global__ void compute(int X, int *Out) { *Out = cube(X); }

int cubeOnGpu(int X) {
  int *Out = probe::allocate();
  compute<<<1, 1>>>(X, Out);
  return probe::collect(Out);
}
