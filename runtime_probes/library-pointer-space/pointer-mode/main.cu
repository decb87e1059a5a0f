#include "probe.h"

#include <cublas_v2.h>

int main() {
  cublasHandle_t Handle;
  if (cublasCreate(&Handle) != CUBLAS_STATUS_SUCCESS)
    return 2;
  float *Data = nullptr;
  probe::check(cudaMalloc(&Data, 8 * sizeof(float)));
  probe::check(cudaMemset(Data, 0, 8 * sizeof(float)));
  cublasSscal(Handle, 4, Data + 4, Data, 1);
  probe::finish();
}
