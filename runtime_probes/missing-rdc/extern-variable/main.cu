#include "probe.h"

extern __constant__ int Scale;

__global__ void scale(int X, int *Out) { *Out = Scale * X; }

int main() {
  int *Out = probe::allocate();
  scale<<<1, 1>>>(4, Out);
  return probe::expect("Scale * 4", probe::collect(Out), 20);
}
