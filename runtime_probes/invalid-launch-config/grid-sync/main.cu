#include "probe.h"

#include <cooperative_groups.h>

__global__ void count(int *Out) {
  atomicAdd(Out, 1);
  cooperative_groups::this_grid().sync();
}

int main() {
  int *Out = probe::allocate();
  count<<<2, 32>>>(Out);
  return probe::expect("the thread count", probe::collect(Out), 64);
}
