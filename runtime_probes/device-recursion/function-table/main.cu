#include "probe.h"

__device__ int stop(int) { return 0; }
__device__ int descend(int Depth);
__device__ int (*Steps[2])(int) = {stop, descend};

__device__ int descend(int Depth) {
  volatile int Frame[256];
  Frame[Depth] = 1;
  return Steps[Depth > 1](Depth - 1) + Frame[Depth];
}

__global__ void run(int Depth, int *Out) { *Out = descend(Depth); }

int main() {
  int *Out = probe::allocate();
  run<<<1, 1>>>(10, Out);
  return probe::expect("the depth", probe::collect(Out), 10);
}
