#include "probe.h"

__device__ int descend(int Depth) {
  volatile int Frame[16];
  Frame[Depth % 16] = 1;
  return Depth == 0 ? 0 : descend(Depth - 1) + Frame[Depth % 16];
}

__global__ void run(int Depth, int *Out) { *Out = descend(Depth); }

int main() {
  int *Out = probe::allocate();
  run<<<1, 1>>>(100, Out);
  return probe::expect("the depth", probe::collect(Out), 100);
}
