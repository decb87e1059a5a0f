__device__ int elsewhere(int);

__global__ void fill(int *data) { data[0] = elsewhere(1); }
