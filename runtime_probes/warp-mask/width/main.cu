#include "probe.h"

__global__ void findLeader(int *Out) {
  int Leader = __shfl_sync(0xffffffff, threadIdx.x, 0, 12);
  atomicAdd(Out, Leader == threadIdx.x / 12 * 12);
}

int main() {
  int *Out = probe::allocate();
  findLeader<<<1, 32>>>(Out);
  return probe::expect("the count of right leaders", probe::collect(Out), 32);
}
