#include "probe.h"

// As this is not inlined, both arrays have to be in local memory.
__noinline__ __device__ void load(const int4 *In, int *Bias, int *Terms) {
  Bias[0] = 42;
  *reinterpret_cast<int4 *>(Terms) = *In;
}

__global__ void add(const int4 *In, int *Out) {
  int Bias[1];
  int Terms[5];
  load(In, Bias, Terms);
  *Out = Bias[0] + Terms[threadIdx.x];
}

int main() {
  int *Out = probe::allocate();
  int4 *In;
  probe::check(cudaMalloc(&In, sizeof(int4)));
  probe::check(cudaMemset(In, 0, sizeof(int4)));
  add<<<1, 1>>>(In, Out);
  return probe::expect("the sum", probe::collect(Out), 42);
}
