#include <cuda_runtime.h>

inline __device__ int lane() { return threadIdx.x % 32; }

int sumOfLanes();
