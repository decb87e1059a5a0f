#include "probe.h"

__global__ void answer(int *Out) { *Out = 42; }

int main() {
  int *Out;
  probe::check(cudaMalloc(&Out, sizeof(int)));
  answer<<<1, 1>>>(Out);
  probe::finish();
  int Got = 0;
  probe::check(cudaMemcpy(&Got, Out, sizeof(Got), cudaMemcpyHostToDevice));
  return probe::expect("the answer", Got, 42);
}
