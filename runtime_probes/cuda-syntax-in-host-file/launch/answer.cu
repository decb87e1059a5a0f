#include "answer.h"
#include "probe.h"

__global__ void answer(int *Out) { *Out = 42; }

int answerFromGpu() {
  int *Out = probe::allocate();
  launchAnswer(Out);
  return probe::collect(Out);
}
