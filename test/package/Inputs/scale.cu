__device__ int factor();
__global__ void scale(int *data) { data[0] *= factor(); }
