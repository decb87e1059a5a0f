#include "common.h"

__global__ void clearRows(float *x, int64_t width) {
  int row = blockIdx.x, cols = min(width, int64_t(1) << 20);
  for (int col = threadIdx.x; col < cols; col += 256)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: this 32-bit product wraps {{.*}}x.size(0) * x.size(1){{.*}} 8 GiB of float [index-overflow]
    x[row * cols + col] = 0;
}
void product(torch::Tensor x) { clearRows<<<x.size(0), 256, 0, STREAM>>>(x.data_ptr<float>(), x.size(1)); }

__global__ void clear(float *x, int n) {
  INDEX;
  if (i < n)
    x[i] = 0;
}
void count(torch::Tensor x) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: this value is narrowed to 32 bits, {{.*}} 8 GiB of float
  clear<<<blocksFor(x.numel()), 256, 0, STREAM>>>(x.data_ptr<float>(), x.numel());
}

__global__ void work() {}
void batchOnY(torch::Tensor x) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: kernel 'work' cannot be launched from x.size(0) = 65,536, {{.*}} [unbounded-launch-size]
  work<<<dim3(1, x.size(0)), 256, 0, STREAM>>>();
}

// Python may call each of these with any size, whatever the calls below give.
static void byPybind(int64_t rows) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} from rows = 65,536
  work<<<dim3(1, rows), 256, 0, STREAM>>>();
}
static void byDef(int64_t rows) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} from rows = 65,536
  work<<<dim3(1, rows), 256, 0, STREAM>>>();
}
static void byImpl(int64_t rows) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} from rows = 65,536
  work<<<dim3(1, rows), 256, 0, STREAM>>>();
}
static void notBound(int64_t rows) { work<<<dim3(1, rows), 256, 0, STREAM>>>(); }
void warmUp() {
  byPybind(1);
  byDef(1);
  byImpl(1);
  notBound(1);
}

PYBIND11_MODULE(extension, m) { m.def("by_pybind", &byPybind, "Launches a block for each row"); }
TORCH_LIBRARY(extension, m) {
  m.def("by_def", byDef);
  m.def("by_impl(int rows) -> ()");
}
TORCH_LIBRARY_IMPL(extension, CUDA, m) { m.impl("by_impl", TORCH_FN(byImpl)); }
