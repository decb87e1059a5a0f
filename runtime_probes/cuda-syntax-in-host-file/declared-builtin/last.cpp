#include <cuda_runtime.h>
#include <device_launch_parameters.h>

__global__ void lastThread(int *Out) {
  if (threadIdx.x == 7)
    *Out = threadIdx.x;
}
