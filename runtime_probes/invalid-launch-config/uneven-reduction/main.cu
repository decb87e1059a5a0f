#include "probe.h"

__global__ void count(int Size, int *Out) {
  __shared__ int Part[128];
  Part[threadIdx.x] = threadIdx.x < Size;
  for (unsigned Stride = blockDim.x / 2; Stride > 0; Stride /= 2) {
    __syncthreads();
    if (threadIdx.x < Stride)
      Part[threadIdx.x] += Part[threadIdx.x + Stride];
  }
  if (threadIdx.x == 0)
    *Out = Part[0];
}

int main() {
  int *Out = probe::allocate();
  count<<<1, 96>>>(96, Out);
  return probe::expect("the sum", probe::collect(Out), 96);
}
