#include "probe.h"

__global__ void answer(int *Out) { *Out = 42; }

int main() {
  int Got[16];
  int *Values;
  probe::check(cudaMalloc(&Values, sizeof(Got)));
  probe::check(cudaMemset(Values, 0, sizeof(Got)));
  int Index = 3;
  answer<<<1, 1>>>(Values + Index * sizeof(int));
  probe::finish();
  probe::check(cudaMemcpy(Got, Values, sizeof(Got), cudaMemcpyDeviceToHost));
  return probe::expect("element 3", Got[Index], 42);
}
