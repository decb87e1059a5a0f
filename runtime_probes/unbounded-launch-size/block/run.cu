#include "probe.h"

__global__ void countColumns(int *Out, int Columns) {
  for (int I = threadIdx.x; I < Columns; I += blockDim.x)
    atomicAdd(Out, 1);
}

extern "C" int run(int Columns) {
  int *Out = probe::allocate();
  countColumns<<<1, Columns>>>(Out, Columns);
  return probe::expect("the count of columns", probe::collect(Out), Columns);
}
