#include "probe.h"

// The block that takes the last ticket adds up both parts.
__global__ void total(int *Parts, int *Tickets, int *Out) {
  // This brings the other block's part into the cache too.
  int Own = Parts[blockIdx.x];
  for (int Nap = 0; Nap < 5 + 20 * blockIdx.x; ++Nap)
    __nanosleep(1000000);
  Parts[blockIdx.x] = Own + 21;
  __threadfence_block();
  if (atomicAdd(Tickets, 1) == 1) {
    __threadfence_block();
    *Out = Parts[0] + Parts[1];
  }
}

int main() {
  int *Out = probe::allocate(), *Tickets = probe::allocate(), *Parts;
  probe::check(cudaMalloc(&Parts, 2 * sizeof(int)));
  probe::check(cudaMemset(Parts, 0, 2 * sizeof(int)));
  total<<<2, 1>>>(Parts, Tickets, Out);
  return probe::expect("the total", probe::collect(Out), 42);
}
