#include "probe.h"

__global__ void lastThread(int *Out);

int main() {
  int *Out = probe::allocate();
  lastThread<<<1, 8>>>(Out);
  return probe::expect("the last thread", probe::collect(Out), 7);
}
