#include "probe.h"

__global__ void store(int X, int *Out) { *Out = X; }

__global__ void compute(int X, int *Out) { store<<<1, 1>>>(X, Out); }

int main() {
  int *Out = probe::allocate();
  compute<<<1, 1>>>(3, Out);
  return probe::expect("the stored value", probe::collect(Out), 3);
}
