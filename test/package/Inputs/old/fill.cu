__device__ int value();
__global__ void fill(int *data) { data[0] = value(); }
