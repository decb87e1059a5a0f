#include "probe.h"

__global__ void sum(const int *In, int Count, int *Out) {
  __shared__ int Tile[64];
  for (int I = threadIdx.x; I < Count; I += 64) {
    Tile[threadIdx.x] = In[I];
    __syncthreads();
    if (threadIdx.x == 0)
      for (int Slot = 0; Slot < 64; ++Slot)
        *Out += Tile[Slot];
    __syncthreads();
  }
}

int main() {
  int Ones[480], *In, *Out = probe::allocate();
  for (int &Each : Ones)
    Each = 1;
  probe::check(cudaMalloc(&In, sizeof(Ones)));
  probe::check(cudaMemcpy(In, Ones, sizeof(Ones), cudaMemcpyHostToDevice));
  sum<<<1, 64>>>(In, 480, Out);
  return probe::expect("the sum", probe::collect(Out), 480);
}
