#include "probe.h"

__global__ void count(int *Out) { *Out += 1; }

int main() {
  int *Out = probe::allocate();
  count<<<4, 64>>>(Out);
  return probe::expect("the count", probe::collect(Out), 256);
}
