#include "probe.h"
#include "scale.cuh"

__global__ void scale(int X, int *Out) { *Out = Scale * X; }

int main() {
  setScale(5);
  int *Out = probe::allocate();
  scale<<<1, 1>>>(4, Out);
  return probe::expect("Scale * 4", probe::collect(Out), 20);
}
