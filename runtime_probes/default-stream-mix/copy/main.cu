#include "probe.h"

// Each nap lasts up to a millisecond or two.
__global__ void answer(int *Out) {
  for (int I = 0; I < 200; ++I)
    __nanosleep(1000000);
  *Out = 42;
}

int main() {
  int *Out = probe::allocate();
  probe::finish();
  cudaStream_t Stream;
  probe::check(cudaStreamCreateWithFlags(&Stream, cudaStreamNonBlocking));
  answer<<<1, 1, 0, Stream>>>(Out);
  int Got = 0;
  probe::check(cudaMemcpy(&Got, Out, sizeof(int), cudaMemcpyDeviceToHost));
  probe::finish();
  return probe::expect("the answer", Got, 42);
}
