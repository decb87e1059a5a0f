#include "probe.h"

int answerFromGpu();

__global__ void halve(int X, int *Out) { *Out = X / 2; }

int main() {
  int *Out = probe::allocate();
  halve<<<1, 1>>>(answerFromGpu(), Out);
  return probe::expect("half the answer", probe::collect(Out), 21);
}
