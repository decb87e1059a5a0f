#include "probe.h"

// Stores a value, after some naps of up to a millisecond.
__global__ void store(int *Out, int Naps, int Value) {
  for (int I = 0; I < Naps; ++I)
    __nanosleep(1000000);
  *Out = Value;
}

int main() {
  int *Out = probe::allocate();
  cudaStream_t First, Second;
  probe::check(cudaStreamCreate(&First));
  probe::check(cudaStreamCreate(&Second));
  store<<<1, 1, 0, First>>>(Out, 200, 1);
  store<<<1, 1, 0, Second>>>(Out, 0, 2);
  return probe::expect("the last value", probe::collect(Out), 2);
}
