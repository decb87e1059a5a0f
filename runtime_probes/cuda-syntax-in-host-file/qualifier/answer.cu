#include "answer.h"
#include "probe.h"

int answerFromGpu() {
  int *Out = probe::allocate();
  answer<<<1, 1>>>(Out);
  return probe::collect(Out);
}
