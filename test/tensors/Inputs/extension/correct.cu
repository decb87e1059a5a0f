// The twins of what is in faults.cu and large.cu.
#include "common.h"

#include <climits>

__global__ void pairs(float *out, int64_t n) {
  INDEX;
  if (i < n)
    out[2 * i + 1] = 0;
}
torch::Tensor made(torch::Tensor x) {
  int64_t n = x.size(0);
  auto out = torch::empty({n, 2}, x.options());
  pairs<<<blocksFor(n), 256, 0, STREAM>>>(out.data_ptr<float>(), n);
  return out;
}
__global__ void fixedSize(float *out) { out[threadIdx.x] = 0; }
torch::Tensor madeFromAnother(torch::Tensor x) {
  auto out = x.new_zeros({8, 8});
  fixedSize<<<1, 64, 0, STREAM>>>(out.data_ptr<float>());
  return out;
}
template <class T> __global__ void clear(T *out, int64_t n) {
  INDEX;
  if (i < n)
    out[i] = 0;
}
torch::Tensor madeAlike(torch::Tensor x) {
  auto out = torch::empty_like(x);
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "madeAlike", [&] {
    clear<<<blocksFor(x.numel()), 256, 0, STREAM>>>(out.data_ptr<scalar_t>(), x.numel());
  });
  return out;
}

__global__ void differences(float *x, int64_t n) {
  INDEX;
  if (i + 1 < n)
    x[i] -= x[i + 1];
}
void measured(torch::Tensor x) {
  auto dense = x.contiguous();
  differences<<<blocksFor(x.numel()), 256, 0, STREAM>>>(dense.data_ptr<float>(), x.numel());
}
__global__ void clearRows(float *x, int64_t stride, int64_t cols) {
  for (int64_t col = threadIdx.x; col < cols; col += 256)
    x[blockIdx.x * stride + col] = 0;
}
void measuredBySizes(torch::Tensor x) {
  TORCH_CHECK(x.dim() == 2, "x must be a matrix");
  auto sizes = x.sizes();
  clearRows<<<sizes[0], 256, 0, STREAM>>>(x.data_ptr<float>(), sizes[1], sizes[1]);
}
void measuredByStride(torch::Tensor x) {
  clearRows<<<x.size(0), 256, 0, STREAM>>>(x.data_ptr<float>(), x.stride(0), x.size(1));
}
void measuredFromTheEnd(torch::Tensor x) {
  int64_t width = x.size(-1);
  clearRows<<<x.numel() / width, 256, 0, STREAM>>>(x.data_ptr<float>(), width, width);
}
// Two tensors of one shape, of which only the first is measured.
void shapeIsPromised(torch::Tensor x, torch::Tensor y) {
  clear<<<blocksFor(x.numel()), 256, 0, STREAM>>>(y.data_ptr<float>(), x.numel());
}

__global__ void third(float *points, int64_t n) {
  INDEX;
  if (i < n)
    points[3 * i + 2] = 1;
}
void checkedToBeThree(torch::Tensor points) {
  TORCH_CHECK(points.dim() == 2 && points.size(1) == 3, "points must be [N, 3]");
  third<<<blocksFor(points.size(0)), 256, 0, STREAM>>>(points.data_ptr<float>(), points.size(0));
}
void neverAskedToBeThree(torch::Tensor points) {
  third<<<blocksFor(points.size(0)), 256, 0, STREAM>>>(points.data_ptr<float>(), points.size(0));
}
torch::Tensor likePoints(torch::Tensor points) {
  auto out = torch::zeros_like(points);
  third<<<blocksFor(points.size(0)), 256, 0, STREAM>>>(out.data_ptr<float>(), points.size(0));
  return out;
}

template <class Accessor> __global__ void packed(Accessor x) {
  INDEX;
  if (i < x.size(0))
    for (int64_t col = 0; col < x.size(1); ++col)
      x[i][col] = 0;
}
void throughAccessors(torch::Tensor x, torch::Tensor y) {
  packed<<<blocksFor(x.size(0)), 256, 0, STREAM>>>(x.packed_accessor32<float, 2>());
  packed<<<blocksFor(y.size(0)), 256, 0, STREAM>>>(y.packed_accessor64<float, 2>());
}

torch::Tensor deviceIsNamed(int64_t n) {
  auto out = torch::zeros({n}, torch::dtype(torch::kFloat).device(torch::kCUDA));
  clear<<<blocksFor(n), 256, 0, STREAM>>>(out.data_ptr<float>(), n);
  return out;
}
torch::Tensor movedToTheDevice(int64_t n) {
  auto out = torch::zeros({n}).cuda();
  clear<<<blocksFor(n), 256, 0, STREAM>>>(out.data_ptr<float>(), n);
  return out;
}
float readOnTheHost(torch::Tensor x) { return *x.cpu().data_ptr<float>(); }
float accessorOfTheHost(torch::Tensor x) {
  auto copy = x.cpu();
  auto all = copy.accessor<float, 2>();
  return all[all.size(0) - 1][0];
}

void streamInAVariable(torch::Tensor x) {
  cudaStream_t stream = c10::cuda::getCurrentCUDAStream().stream();
  clear<<<blocksFor(x.numel()), 256, 0, stream>>>(x.data_ptr<float>(), x.numel());
}
void waitsOnBothSides(torch::Tensor x) {
  cudaDeviceSynchronize();
  clear<<<blocksFor(x.numel()), 256>>>(x.data_ptr<float>(), x.numel());
  cudaDeviceSynchronize();
}

__global__ void clearFew(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
}
void countIsChecked(torch::Tensor x) {
  TORCH_CHECK(x.numel() <= INT_MAX, "x is too large");
  clearFew<<<blocksFor(x.numel()), 256, 0, STREAM>>>(x.data_ptr<float>(), x.numel());
}
__global__ void work() {}
void batchIsChecked(torch::Tensor x) {
  TORCH_CHECK(x.size(0) <= 65535, "the batch is too large");
  work<<<dim3(1, x.size(0)), 256, 0, STREAM>>>();
}
