#include "probe.h"

// Each nap lasts up to a millisecond or two.
__global__ void answer(int *Out) {
  for (int I = 0; I < 200; ++I)
    __nanosleep(1000000);
  *Out = 42;
}

int main() {
  int *Out = probe::allocate(), *Got;
  probe::check(cudaMallocHost(&Got, sizeof(int)));
  *Got = 0;
  cudaStream_t Stream;
  probe::check(cudaStreamCreate(&Stream));
  answer<<<1, 1, 0, Stream>>>(Out);
  probe::check(
      cudaMemcpyAsync(Got, Out, sizeof(int), cudaMemcpyDeviceToHost, Stream));
  int Seen = *Got;
  probe::finish();
  return probe::expect("the answer", Seen, 42);
}
