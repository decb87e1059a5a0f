#include "probe.h"

// Moves each element down by one.
__global__ void shift(const int *In, int *Out) {
  if (blockIdx.x == 0)
    for (int Nap = 0; Nap < 20; ++Nap)
      __nanosleep(1000000);
  Out[blockIdx.x] = In[blockIdx.x + 1];
}

int main() {
  int Host[3] = {1, 2, 3}, *Data;
  probe::check(cudaMalloc(&Data, sizeof(Host)));
  probe::check(cudaMemcpy(Data, Host, sizeof(Host), cudaMemcpyHostToDevice));
  int *Result = Data;
  shift<<<2, 1>>>(Data, Result);
  return probe::expect("the first element", probe::collect(Result), 2);
}
