#include "probe.h"

#include "torch.h"

__global__ void append(int *Number, int Digit) {
  *Number = *Number * 10 + Digit;
}

// An extension's operator.
void appendTwo(const at::Tensor &Number) {
  append<<<1, 1>>>(Number.data_ptr<int>(), 2);
}

int main() {
  // The first launch of a kernel loads it, which may wait for all streams.
  cudaFuncAttributes Loaded;
  probe::check(cudaFuncGetAttributes(&Loaded, append));
  at::Tensor Number = at::scalar();
  Number.appendSlowly(1);
  appendTwo(Number);
  probe::check(cudaGetLastError());
  return probe::expect("the number", Number.item(), 12);
}
