__device__ float cube(float x) { return x * x * x; }
