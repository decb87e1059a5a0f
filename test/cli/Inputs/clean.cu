__global__ void clear(int *data) { data[threadIdx.x] = 0; }
