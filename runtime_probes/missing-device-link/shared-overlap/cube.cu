__device__ int cube(int X) { return X * X * X; }
