#include "probe.h"

// Leaves numbers in the memory that the next kernel's arrays get.
__global__ void useLocal(int *Out, int Count) {
  volatile int Earlier[256];
  for (int I = 0; I < 256; ++I)
    Earlier[I] = 7;
  if (Earlier[Count] != 7)
    *Out = -1;
}

__global__ void count(int *Out, int Count) {
  int Bins[256];
  for (int I = 0; I < Count; ++I)
    Bins[I * I % 256] += 1;
  *Out = Bins[Count % 4];
}

int main() {
  int *Out = probe::allocate();
  // Loads the kernel now, since that may clear local memory.
  cudaFuncAttributes Loaded;
  probe::check(cudaFuncGetAttributes(&Loaded, count));
  useLocal<<<2048, 1024>>>(Out, 8);
  count<<<1, 1>>>(Out, 8);
  return probe::expect("the first bin", probe::collect(Out), 1);
}
