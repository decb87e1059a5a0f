#include "probe.h"

__global__ void number(int *Data) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  Data[threadIdx.x] = I + 1;
}

int main() {
  int Host[64], *Data;
  probe::check(cudaMalloc(&Data, sizeof(Host)));
  probe::check(cudaMemset(Data, 0, sizeof(Host)));
  number<<<2, 32>>>(Data);
  probe::finish();
  probe::check(cudaMemcpy(Host, Data, sizeof(Host), cudaMemcpyDeviceToHost));
  int Kept = 0;
  for (int Each : Host)
    Kept += Each != 0;
  return probe::expect("the count of results", Kept, 64);
}
