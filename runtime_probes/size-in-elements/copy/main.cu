#include "probe.h"

__global__ void number(int *Out) { Out[threadIdx.x] = threadIdx.x; }

int main() {
  const int Count = 32;
  int *Values;
  probe::check(cudaMalloc(&Values, Count * sizeof(int)));
  number<<<1, Count>>>(Values);
  probe::finish();
  int Got[Count] = {};
  probe::check(cudaMemcpy(Got, Values, Count, cudaMemcpyDeviceToHost));
  return probe::expect("the last element", Got[Count - 1], 31);
}
