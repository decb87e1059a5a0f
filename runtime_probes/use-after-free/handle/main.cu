#include "probe.h"

int main() {
  cudaEvent_t Done;
  probe::check(cudaEventCreate(&Done));
  probe::check(cudaEventDestroy(Done));
  probe::check(cudaEventRecord(Done));
  probe::finish();
}
