#include "probe.h"

__global__ void countRows(int *Out) { atomicAdd(Out, 1); }

extern "C" int run(int Rows) {
  int *Out = probe::allocate();
  countRows<<<dim3(1, Rows), 1>>>(Out);
  return probe::expect("the count of rows", probe::collect(Out), Rows);
}
