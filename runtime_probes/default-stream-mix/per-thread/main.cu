#include "probe.h"

// Appends a digit to the result, after some naps of up to a millisecond.
__global__ void append(int *Out, int Naps, int Digit) {
  for (int I = 0; I < Naps; ++I)
    __nanosleep(1000000);
  *Out = *Out * 10 + Digit;
}

int main() {
  int *Out = probe::allocate();
  probe::finish();
  cudaStream_t Stream;
  probe::check(cudaStreamCreate(&Stream));
  append<<<1, 1, 0, Stream>>>(Out, 200, 1);
  append<<<1, 1>>>(Out, 0, 2);
  return probe::expect("the number", probe::collect(Out), 12);
}
