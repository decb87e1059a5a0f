#include "probe.h"

// Lets the next kernel start, and stores the answer up to 200 ms later.
__global__ void answer(int *Out) {
  cudaTriggerProgrammaticLaunchCompletion();
  for (int I = 0; I < 200; ++I)
    __nanosleep(1000000);
  *Out = 42;
}

__global__ void relay(const int *In, int *Out) {
  // This may run while the kernel before it does.
  *Out = *In;
}

int main() {
  int *Middle = probe::allocate(), *Out = probe::allocate();
  // Loads the kernel now, since its first launch might else wait for the GPU.
  cudaFuncAttributes Loaded;
  probe::check(cudaFuncGetAttributes(&Loaded, relay));

  cudaLaunchAttribute Early = {};
  Early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  Early.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t Config = {};
  Config.gridDim = 1;
  Config.blockDim = 1;
  Config.attrs = &Early;
  Config.numAttrs = 1;
  probe::check(cudaStreamCreate(&Config.stream));

  answer<<<1, 1, 0, Config.stream>>>(Middle);
  probe::check(cudaLaunchKernelEx(&Config, relay, Middle, Out));
  return probe::expect("the answer", probe::collect(Out), 42);
}
