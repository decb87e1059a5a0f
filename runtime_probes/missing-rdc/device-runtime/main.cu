#include "probe.h"

__global__ void compute(int X, int *Out) { cudaMemsetAsync(Out, X, 1); }

int main() {
  int *Out = probe::allocate();
  compute<<<1, 1>>>(3, Out);
  return probe::expect("the byte that was set", probe::collect(Out), 3);
}
