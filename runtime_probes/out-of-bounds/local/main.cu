#include "probe.h"

__global__ void sum(int *Out, int Count) {
  int Terms[4];
  for (int I = 0; I < Count; ++I)
    Terms[I] = I;
  for (int I = 0; I < Count; ++I)
    *Out += Terms[I];
}

int main() {
  int *Out = probe::allocate();
  sum<<<1, 1>>>(Out, 1000);
  return probe::expect("the sum", probe::collect(Out), 499500);
}
