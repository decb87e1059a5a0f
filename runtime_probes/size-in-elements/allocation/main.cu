#include "probe.h"

__global__ void pick(const int *In, int Index, int *Out) { *Out = In[Index]; }

int main() {
  int *Out = probe::allocate();
  const int Count = 1024;
  int Values[Count] = {};
  Values[Count - 1] = 42;
  int *In;
  probe::check(cudaMalloc(&In, Count));
  probe::check(
      cudaMemcpy(In, Values, Count * sizeof(int), cudaMemcpyHostToDevice));
  pick<<<1, 1>>>(In, Count - 1, Out);
  return probe::expect("the last element", probe::collect(Out), 42);
}
