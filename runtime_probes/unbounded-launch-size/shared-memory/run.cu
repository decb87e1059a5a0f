#include "probe.h"

__global__ void countColumns(int *Out, int Columns) {
  extern __shared__ int Row[];
  for (int I = 0; I < Columns; ++I)
    Row[I] = 1;
  for (int I = 0; I < Columns; ++I)
    *Out += Row[I];
}

extern "C" int run(int Columns) {
  int *Out = probe::allocate();
  size_t Bytes = Columns * sizeof(int);
  countColumns<<<1, 1, Bytes>>>(Out, Columns);
  return probe::expect("the count of columns", probe::collect(Out), Columns);
}
