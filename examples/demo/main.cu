#include "physics.h"

#include <cstdio>

using Profile = float (*)(int);

__device__ float ramp(int i) { return 0.5f * i; }

__global__ void fillKernel(float *speeds, Profile profile) {
  speeds[threadIdx.x] = profile(threadIdx.x);
}

void fill(float *speeds, int count, Profile profile) {
  fillKernel<<<1, count>>>(speeds, profile);
}

int main() {
  const int count = 64;
  float *speeds = nullptr;
  double *masses = nullptr;
  cudaMalloc(&speeds, count * sizeof(float));
  cudaMalloc(&masses, count * sizeof(double));
  cudaMemset(masses, 0, count * sizeof(double));

  // Fault: in host code, ramp's name does not give its address on the device.
  fill(speeds, count, ramp);
  step(speeds, count);
  scale(speeds, count, 2.0f);
  // Fault: scale.cu instantiates scale only for float.
  scale(masses, count, 2.0);

  cudaError_t status = cudaDeviceSynchronize();
  std::puts(cudaGetErrorString(status));
  cudaFree(speeds);
  cudaFree(masses);
  return status != cudaSuccess;
}
