#include "probe.h"

__global__ void count(int *Out) { ++*Out; }

int main() {
  int *Out = probe::allocate();
  cudaStream_t Stream;
  probe::check(cudaStreamCreateWithFlags(&Stream, cudaStreamNonBlocking));
  probe::check(cudaStreamBeginCapture(Stream, cudaStreamCaptureModeGlobal));
  count<<<1, 1, 0, Stream>>>(Out);
  probe::check(cudaStreamSynchronize(Stream));
  cudaGraph_t Graph;
  probe::check(cudaStreamEndCapture(Stream, &Graph));
  cudaGraphExec_t Ready;
  probe::check(cudaGraphInstantiateWithFlags(&Ready, Graph, 0));
  probe::check(cudaGraphLaunch(Ready, Stream));
  probe::check(cudaGraphLaunch(Ready, Stream));
  return probe::expect("the count", probe::collect(Out), 2);
}
