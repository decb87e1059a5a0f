__global__ void scale(int *data) { data[0] *= 2; }
