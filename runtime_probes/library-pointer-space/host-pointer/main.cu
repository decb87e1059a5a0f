#include "probe.h"

#include <cublas_v2.h>

int main() {
  cublasHandle_t Handle;
  if (cublasCreate(&Handle) != CUBLAS_STATUS_SUCCESS)
    return 2;
  float Factor = 2, Vector[4] = {}, *Data = Vector;
  cublasSscal(Handle, 4, &Factor, Data, 1);
  probe::finish();
}
