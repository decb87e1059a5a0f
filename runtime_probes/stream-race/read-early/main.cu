#include "probe.h"

// Stores the answer, after 200 naps of up to a millisecond.
__global__ void answer(int *Out) {
  for (int I = 0; I < 200; ++I)
    __nanosleep(1000000);
  *Out = 42;
}

int main() {
  int *Out = probe::allocate(), *Copy = probe::allocate();
  cudaStream_t Compute, Transfer;
  probe::check(cudaStreamCreate(&Compute));
  probe::check(cudaStreamCreate(&Transfer));
  answer<<<1, 1, 0, Compute>>>(Out);
  probe::check(cudaMemcpyAsync(Copy, Out, sizeof(int), cudaMemcpyDeviceToDevice,
                               Transfer));
  return probe::expect("the answer", probe::collect(Copy), 42);
}
