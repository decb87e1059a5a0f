template <class T> __device__ T cube(T X) { return X * X * X; }
