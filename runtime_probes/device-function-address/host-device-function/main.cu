#include "probe.h"

__host__ __device__ int negate(int X) { return -X; }

__global__ void apply(int (*F)(int), int *Out) { *Out = F(7); }

int main() {
  int *Out = probe::allocate();
  apply<<<1, 1>>>(negate, Out);
  return probe::expect("negate(7)", probe::collect(Out), -7);
}
