#include "table.h"

__device__ float cube(float x);

template <typename T> __global__ void fill(T *table) {
  table[threadIdx.x] = cube(threadIdx.x);
}

template <typename T> void tabulate(T *table, int count) {
  fill<<<1, count>>>(table);
}

template void tabulate<float>(float *, int);
#ifdef WITH_DOUBLE
template void tabulate<double>(double *, int);
#endif
