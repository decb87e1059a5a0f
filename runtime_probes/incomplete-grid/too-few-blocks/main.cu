#include "probe.h"

__global__ void mark(int *Data, int Count) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I < Count)
    Data[I] = 1;
}

int main(int Words, char **Word) {
  int Count = Words > 1 ? atoi(Word[1]) : 1000, *Data, Last = 0;
  probe::check(cudaMalloc(&Data, Count * sizeof(int)));
  probe::check(cudaMemset(Data, 0, Count * sizeof(int)));
  mark<<<(Count + 255) / 256, 128>>>(Data, Count);
  probe::finish();
  probe::check(
      cudaMemcpy(&Last, Data + Count - 1, sizeof(int), cudaMemcpyDefault));
  return probe::expect("the last mark", Last, 1);
}
