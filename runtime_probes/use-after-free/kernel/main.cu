#include "probe.h"

__global__ void answer(int *Out) { *Out = 42; }

int main() {
  int *Data = nullptr;
  probe::check(cudaMalloc(&Data, 64 << 20));
  probe::check(cudaFree(Data));
  answer<<<1, 1>>>(Data);
  probe::finish();
}
