#include "probe.h"

__global__ void fill(int *Data, int Count) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  Data[I] = 7;
}

extern "C" void fillAll(int *Data, int Count) {
  fill<<<(Count + 255) / 256, 256>>>(Data, Count);
}

// It finds the launcher by name, as a caller outside the build would.
int main() {
  int *Data, Guard = 0;
  probe::check(cudaMalloc(&Data, 256 * sizeof(int)));
  probe::check(cudaMemset(Data, 0, 256 * sizeof(int)));
  probe::load<void(int *, int)>(nullptr, "fillAll")(Data, 100);
  probe::finish();
  probe::check(cudaMemcpy(&Guard, Data + 100, sizeof(int), cudaMemcpyDefault));
  return probe::expect("the guard value", Guard, 0);
}
