#include "drag.cuh"
#include "physics.h"

__global__ void stepKernel(float *speeds, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // Fault: drag is in another file, and the library is not built with -rdc.
  if (i < count)
    speeds[i] -= drag(speeds[i]);
}

void step(float *speeds, int count) {
  stepKernel<<<(count + 255) / 256, 256>>>(speeds, count);
}
