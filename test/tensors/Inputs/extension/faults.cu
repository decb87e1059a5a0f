#include "common.h"

__global__ void pairs(float *out, int64_t n) {
  INDEX;
  if (i < n)
    // CHECK: :[[@LINE+1]]:{{.*}} kernel 'pairs' writes past the end of 'out' [out-of-bounds]
    out[2 * i + 1] = 0;
}
torch::Tensor madeTooSmall(torch::Tensor x) {
  int64_t n = x.size(0);
  auto out = torch::empty({n}, x.options());
  pairs<<<blocksFor(n), 256, 0, STREAM>>>(out.data_ptr<float>(), n);
  return out;
}

__global__ void fixedSize(float *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: kernel 'fixedSize' writes past the end of 'out'
  out[threadIdx.x] = 0;
}
torch::Tensor madeFromAnother(torch::Tensor x) {
  auto out = x.new_zeros({4, 8});
  fixedSize<<<1, 64, 0, STREAM>>>(out.data_ptr<float>());
  return out;
}

template <class T> __global__ void unguarded(T *out) {
  INDEX;
  // CHECK: :[[@LINE+1]]:{{.*}} kernel 'unguarded<{{.*}}>' writes past the end of 'out'
  out[i] = 0;
}
torch::Tensor madeAlike(torch::Tensor x) {
  auto out = torch::empty_like(x);
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "madeAlike", [&] {
    unguarded<<<blocksFor(x.numel()), 256, 0, STREAM>>>(out.data_ptr<scalar_t>());
  });
  return out;
}

__global__ void differences(float *x, int64_t n) {
  INDEX;
  if (i < n)
    // CHECK: :[[@LINE+1]]:{{.*}} kernel 'differences' reads past the end of 'x'
    x[i] -= x[i + 1];
}
void measured(torch::Tensor x) {
  auto dense = x.contiguous();
  differences<<<blocksFor(x.numel()), 256, 0, STREAM>>>(dense.data_ptr<float>(), x.numel());
}

__global__ void upToCols(float *x, int64_t cols) {
  for (int64_t col = threadIdx.x; col <= cols; col += 256)
    // CHECK: :[[@LINE+1]]:{{.*}} kernel 'upToCols' writes past the end of 'x'
    x[blockIdx.x * cols + col] = 0;
}
void measuredBySizes(torch::Tensor x) {
  TORCH_CHECK(x.dim() == 2, "x must be a matrix");
  auto sizes = x.sizes();
  upToCols<<<sizes[0], 256, 0, STREAM>>>(x.data_ptr<float>(), sizes[1]);
}

__global__ void nextRow(float *x, int64_t stride) {
  // CHECK: :[[@LINE+1]]:{{.*}} kernel 'nextRow' writes past the end of 'x'
  x[(blockIdx.x + 1) * stride] = 0;
}
void measuredByStride(torch::Tensor x) {
  TORCH_CHECK(x.dim() == 2, "x must be a matrix");
  nextRow<<<x.size(0), 1, 0, STREAM>>>(x.data_ptr<float>(), x.stride(0));
}

__global__ void afterLast(float *x, int64_t width) {
  // CHECK: :[[@LINE+1]]:{{.*}} kernel 'afterLast' writes past the end of 'x'
  x[blockIdx.x * width + width] = 0;
}
void measuredFromTheEnd(torch::Tensor x) {
  int64_t width = x.size(-1);
  afterLast<<<x.numel() / width, 1, 0, STREAM>>>(x.data_ptr<float>(), width);
}

__global__ void fourth(float *points, int64_t n) {
  INDEX;
  if (i < n)
    // CHECK: :[[@LINE+1]]:{{.*}} kernel 'fourth' writes past the end of 'points'
    points[4 * i + 3] = 1;
}
void checkedToBeThree(torch::Tensor points) {
  TORCH_CHECK(points.dim() == 2 && points.size(1) == 3, "points must be [N, 3]");
  fourth<<<blocksFor(points.size(0)), 256, 0, STREAM>>>(points.data_ptr<float>(), points.size(0));
}

__global__ void packed(at::PackedTensorAccessor32<float, 2> x) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} kernel 'packed' writes past the end of
  x[row][0] = 0;
}
void throughAnAccessor(torch::Tensor x) { packed<<<blocksFor(x.size(0)), 256, 0, STREAM>>>(x.packed_accessor32<float, 2>()); }

__global__ void clear(float *out, int64_t n) {
  INDEX;
  if (i < n)
    out[i] = 0;
}
torch::Tensor noDevice(int64_t n) {
  auto out = torch::zeros({n});
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} [host-memory-in-kernel]
  clear<<<blocksFor(n), 256, 0, STREAM>>>(out.data_ptr<float>(), n);
  return out;
}
torch::Tensor onlyAType(int64_t n) {
  auto out = torch::empty({n}, torch::dtype(torch::kFloat));
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} [host-memory-in-kernel]
  clear<<<blocksFor(n), 256, 0, STREAM>>>(out.data_ptr<float>(), n);
  return out;
}

void onTheDefaultStream(torch::Tensor x) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: kernel 'clear' uses a tensor on the default stream, and not on PyTorch's current one [default-stream-mix]
  clear<<<blocksFor(x.numel()), 256>>>(x.data_ptr<float>(), x.numel());
}

float accessorOfTheDevice(int64_t n) {
  auto x = torch::zeros({n}).cuda();
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} [host-access-to-device-memory]
  return x.accessor<float, 1>()[0];
}
