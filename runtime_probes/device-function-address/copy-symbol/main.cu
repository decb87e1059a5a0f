#include "probe.h"

using Step = int (*)(int);

__device__ int twice(int X) { return 2 * X; }

__global__ void apply(Step F, int *Out) { *Out = F(21); }

int main() {
  int *Out = probe::allocate();
  Step F;
  probe::check(cudaMemcpyFromSymbol(&F, twice, sizeof(F)));
  apply<<<1, 1>>>(F, Out);
  return probe::expect("twice(21)", probe::collect(Out), 42);
}
