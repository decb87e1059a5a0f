#include "probe.h"

__global__ void sumFour(const int *In, int *Out) {
  int4 Four = *reinterpret_cast<const int4 *>(In);
  *Out = 42 + Four.x + Four.y + Four.z + Four.w;
}

int main() {
  int *Out = probe::allocate();
  int *Values;
  probe::check(cudaMalloc(&Values, 64 * sizeof(int)));
  probe::check(cudaMemset(Values, 0, 64 * sizeof(int)));
  sumFour<<<1, 1>>>(Values + 1, Out);
  return probe::expect("the sum", probe::collect(Out), 42);
}
