#include "probe.h"

__constant__ int Scale;

__global__ void scale(int *Out) { *Out = Scale * 4; }

int main() {
  int *Out = probe::allocate();
  int Five = 5;
  probe::check(cudaMemcpyToSymbol(&Scale, &Five, sizeof(Five)));
  scale<<<1, 1>>>(Out);
  return probe::expect("Scale * 4", probe::collect(Out), 20);
}
