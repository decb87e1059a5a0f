#include "probe.h"

void step() {
  cudaChannelFormatDesc Format = cudaCreateChannelDesc<float>();
  cudaArray_t Image;
  probe::check(cudaMallocArray(&Image, &Format, 2048, 2048));
}

int main() {
  size_t Before = 0, After = 0, Total = 0;
  probe::check(cudaMemGetInfo(&Before, &Total));
  for (int Step = 0; Step < 32; ++Step)
    step();
  probe::check(cudaMemGetInfo(&After, &Total));
  return probe::expect("the loss of 256 MiB", Before > After + (256 << 20), 0);
}
