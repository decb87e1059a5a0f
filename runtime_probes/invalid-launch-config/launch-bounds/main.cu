#include "probe.h"

__global__ void __launch_bounds__(128) count(int *Out) { atomicAdd(Out, 1); }

int main() {
  int *Out = probe::allocate();
  count<<<1, 256>>>(Out);
  return probe::expect("the thread count", probe::collect(Out), 256);
}
