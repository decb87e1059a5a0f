#include "probe.h"

int twice(int X) { return 2 * X; }

__global__ void run(int X, int *Out) { *Out = twice(X); }

int main() {
  int *Out = probe::allocate();
  run<<<1, 1>>>(6, Out);
  return probe::expect("twice 6", probe::collect(Out), 12);
}
