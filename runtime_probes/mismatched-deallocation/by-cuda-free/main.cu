#include "probe.h"

__global__ void answer(int *Out) { *Out = 42; }

int main() {
  int *Pinned;
  probe::check(cudaMallocHost(&Pinned, sizeof(int)));
  answer<<<1, 1>>>(Pinned);
  probe::finish();
  int Got = *Pinned;
  probe::check(cudaFree(Pinned));
  return probe::expect("the answer", Got, 42);
}
