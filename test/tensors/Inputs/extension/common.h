#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

#define INDEX int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x
#define STREAM at::cuda::getCurrentCUDAStream()

static int64_t blocksFor(int64_t n) { return (n + 255) / 256; }
