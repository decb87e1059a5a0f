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

int main() {
  void *Data = nullptr;
  for (int Step = 0; Step < 100; ++Step) {
    probe::check(cudaMallocAsync(&Data, 1024, 0));
    probe::check(cudaMemsetAsync(Data, 0, 1024));
  }
  probe::check(cudaFreeAsync(Data, 0));
  return probe::expect("the KiB still in use", used(), 0);
}
