#include "probe.h"

__global__ void mark(int *Out) { *Out = 1; }

int main(int Count, char **) {
  int *Out = probe::allocate();
  int Threads = 4096 * Count;
  void *Arguments[] = {&Out};
  cudaLaunchKernel((void *)mark, 1, Threads, Arguments);
  probe::check(cudaDeviceSynchronize());
  int Mark = 0;
  probe::check(cudaMemcpy(&Mark, Out, sizeof(Mark), cudaMemcpyDeviceToHost));
  return probe::expect("the mark", Mark, 1);
}
