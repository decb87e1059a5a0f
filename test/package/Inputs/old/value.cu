__device__ int value() { return 1; }
__device__ int factor() { return 2; }
