#include "probe.h"

#include <cublas_v2.h>

int main() {
  cublasHandle_t Handle;
  if (cublasCreate(&Handle) != CUBLAS_STATUS_SUCCESS)
    return 2;
  float **Matrices = nullptr;
  probe::check(cudaMalloc(&Matrices, sizeof(float *)));
  probe::check(cudaMemset(Matrices, 0, sizeof(float *)));
  int *Info = probe::allocate();
  cublasSgetrsBatched(Handle, CUBLAS_OP_N, 0, 0, Matrices, 1, nullptr, Matrices,
                      1, Info, 1);
  probe::finish();
}
