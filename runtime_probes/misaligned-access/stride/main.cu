#include "probe.h"

constexpr int Pitch = 3;

__global__ void sumRows(const int *In, int *Out) {
  const int2 &Row = reinterpret_cast<const int2 &>(In[threadIdx.x * Pitch]);
  atomicAdd(Out, 1 + Row.x + Row.y);
}

int main() {
  int *Out = probe::allocate();
  int *Values;
  probe::check(cudaMalloc(&Values, 64 * sizeof(int)));
  probe::check(cudaMemset(Values, 0, 64 * sizeof(int)));
  sumRows<<<1, 8>>>(Values, Out);
  return probe::expect("the sum", probe::collect(Out), 8);
}
