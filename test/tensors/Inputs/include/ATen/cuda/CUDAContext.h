// A stand-in for PyTorch's streams. See torch/extension.h.
#pragma once

#include <cuda_runtime_api.h>

namespace c10::cuda {

class CUDAStream {
public:
  operator cudaStream_t() const { return stream(); }
  cudaStream_t stream() const;

private:
  long long Id;
  int Device;
};

CUDAStream getCurrentCUDAStream(signed char Device = -1);

} // namespace c10::cuda

namespace at::cuda {
using namespace c10::cuda;
} // namespace at::cuda
