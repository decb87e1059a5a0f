#include <cuda_runtime.h>

template <class T = float> static T *unwritten(size_t count) {
  T *p;
  cudaMalloc(&p, count * sizeof(T));
  return p;
}
template <class T = float> static T *zeros(size_t count) {
  T *p = unwritten<T>(count);
  cudaMemset(p, 0, count * sizeof(T));
  cudaDeviceSynchronize();
  return p;
}
static cudaStream_t newStream() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}
__global__ static void fill(float *to) { to[threadIdx.x] = 1; }
__global__ static void twice(float *data) {
  data[threadIdx.x] += data[threadIdx.x];
}
static const float one = 1, zero = 0;
