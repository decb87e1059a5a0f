#include "probe.h"

__global__ void descend(int Levels, int *Out) {
  atomicAdd(Out, 1);
  if (Levels > 1)
    descend<<<1, 1>>>(Levels - 1, Out);
}

int main() {
  int *Out = probe::allocate();
  descend<<<1, 1>>>(3, Out);
  return probe::expect("the number of launches", probe::collect(Out), 3);
}
