#include "probe.h"

using Step = int (*)(int);

__device__ int twice(int X) { return 2 * X; }
__device__ Step TwiceOnDevice = twice;

// A call of a null pointer may never end, so the kernel only compares.
__global__ void isTwice(Step F, int *Out) { *Out = F == TwiceOnDevice; }

int main() {
  int *Out = probe::allocate();
  Step F = TwiceOnDevice;
  isTwice<<<1, 1>>>(F, Out);
  return probe::expect("the match", probe::collect(Out), 1);
}
