#include "probe.h"

__device__ int cube(int X);

__global__ void volume(int Side, int *Out) { *Out = cube(Side); }

int main() {
  int *Out = probe::allocate();
  volume<<<1, 1>>>(3, Out);
  return probe::expect("cube(3)", probe::collect(Out), 27);
}
