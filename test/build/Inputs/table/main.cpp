#include "table.h"

#include <cuda_runtime_api.h>

int main() {
  void *table = nullptr;
  cudaMalloc(&table, 32 * sizeof(double));
  tabulate(static_cast<double *>(table), 32);
  return cudaDeviceSynchronize();
}
