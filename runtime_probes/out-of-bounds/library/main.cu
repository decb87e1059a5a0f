#include "probe.h"

#include <cublas_v2.h>

int main() {
  cublasHandle_t Handle;
  if (cublasCreate(&Handle) != CUBLAS_STATUS_SUCCESS)
    return 2;
  const int Count = 4096;
  float Factor = 2, *Data = nullptr;
  probe::check(cudaMalloc(&Data, Count * sizeof(float)));
  probe::check(cudaMemset(Data, 0, Count * sizeof(float)));
  cublasSscal(Handle, Count, &Factor, Data, Count);
  probe::finish();
}
