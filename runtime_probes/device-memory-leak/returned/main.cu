#include "probe.h"

// The KiB that are in use in the device's pool.
int used() {
  probe::finish();
  cudaMemPool_t Pool;
  probe::check(cudaDeviceGetDefaultMemPool(&Pool, 0));
  unsigned long long Bytes = 0;
  probe::check(
      cudaMemPoolGetAttribute(Pool, cudaMemPoolAttrUsedMemCurrent, &Bytes));
  return Bytes >> 10;
}

void step() {
  void *Scratch = nullptr;
  probe::check(cudaMallocAsync(&Scratch, 1024, 0));
  probe::check(cudaMemsetAsync(Scratch, 0, 1024));
}

int main() {
  for (int Step = 0; Step < 100; ++Step)
    step();
  return probe::expect("the KiB still in use", used(), 0);
}
