#include "probe.h"

__device__ int cube(int X);

__global__ void compute(int X, int *Out) { *Out = cube(X); }

int main() {
  int *Out = probe::allocate();
  compute<<<1, 1>>>(3, Out);
  return probe::expect("the cube of 3", probe::collect(Out), 27);
}
