#include "probe.h"
#include "step.h"

__global__ void apply(Step F, int *Out) { *Out = F(21); }

int main() {
  int *Out = probe::allocate();
  apply<<<1, 1>>>(chooseStep(), Out);
  return probe::expect("twice(21)", probe::collect(Out), 42);
}
