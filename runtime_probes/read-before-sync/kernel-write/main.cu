#include "probe.h"

// Each nap lasts up to a millisecond or two.
__global__ void answer(int *Out) {
  for (int I = 0; I < 200; ++I)
    __nanosleep(1000000);
  *Out = 42;
}

int main() {
  int *Got;
  probe::check(cudaHostAlloc(&Got, sizeof(int), cudaHostAllocMapped));
  *Got = 0;
  answer<<<1, 1>>>(Got);
  int Seen = *Got;
  probe::finish();
  return probe::expect("the answer", Seen, 42);
}
