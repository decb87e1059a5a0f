#include "probe.h"
#include "scale.cuh"

void setScale(int Value) {
  probe::check(cudaMemcpyToSymbol(Scale, &Value, sizeof(Value)));
}
