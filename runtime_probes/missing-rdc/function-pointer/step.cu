#include "probe.h"
#include "step.h"

__device__ int twice(int X) { return 2 * X; }
__device__ Step TwiceOnDevice = twice;

Step chooseStep() {
  Step F;
  probe::check(cudaMemcpyFromSymbol(&F, TwiceOnDevice, sizeof(F)));
  return F;
}
