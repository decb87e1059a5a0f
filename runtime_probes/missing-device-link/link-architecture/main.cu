#include "probe.h"

__global__ void ask(int *Out) { *Out = 42 + cudaGetLastError(); }

int main() {
  int *Out = probe::allocate();
  ask<<<1, 1>>>(Out);
  return probe::expect("42 plus the status", probe::collect(Out), 42);
}
