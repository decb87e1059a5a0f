// A stand-in for PyTorch that works: a tensor of one int, and a current stream
// that is non-blocking, as those of torch.cuda.Stream are.

#pragma GCC system_header

#include "probe.h"

namespace c10::cuda {

class CUDAStream {
public:
  explicit CUDAStream(cudaStream_t Handle) : Handle(Handle) {}
  operator cudaStream_t() const { return Handle; }

private:
  cudaStream_t Handle;
};

inline CUDAStream getCurrentCUDAStream() {
  static cudaStream_t Current = nullptr;
  if (!Current)
    probe::check(cudaStreamCreateWithFlags(&Current, cudaStreamNonBlocking));
  return CUDAStream(Current);
}

} // namespace c10::cuda

namespace at {

// Appends a digit, after 200 naps of up to a millisecond.
static __global__ void napAndAppend(int *Number, int Digit) {
  for (int I = 0; I < 200; ++I)
    __nanosleep(1000000);
  *Number = *Number * 10 + Digit;
}

class TensorBase {
public:
  template <class T> T *data_ptr() const { return Data; }

protected:
  int *Data = nullptr;
};

class Tensor : public TensorBase {
public:
  /// Stands for any of PyTorch's operators, which only queue their work.
  void appendSlowly(int Digit) const {
    napAndAppend<<<1, 1, 0, c10::cuda::getCurrentCUDAStream()>>>(Data, Digit);
  }
  int item() const { return probe::collect(Data); }

  friend Tensor scalar();
};

/// A zero on the device.
inline Tensor scalar() {
  Tensor Made;
  Made.Data = probe::allocate();
  probe::finish();
  return Made;
}

} // namespace at
