#include "physics.h"

template <typename T>
__global__ void scaleKernel(T *values, int count, T factor) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    values[i] *= factor;
}

template <typename T> void scale(T *values, int count, T factor) {
  scaleKernel<<<(count + 255) / 256, 256>>>(values, count, factor);
}

template void scale<float>(float *, int, float);
