#include "probe.h"

__global__ void answer(int *Out) { *Out = 42; }

int answerFromGpu() {
  int *Out = probe::allocate();
  answer<<<1, 1>>>(Out);
  return probe::collect(Out);
}
