#include "probe.h"

void allocate(int *Data) { probe::check(cudaMalloc(&Data, sizeof(int))); }

int main() {
  int *Data;
  allocate(Data);
  probe::check(cudaMemset(Data, 0, sizeof(int)));
  probe::check(cudaFree(Data));
}
