#include "probe.h"

__global__ void store(int *Out);

int main() {
  int *Out = probe::allocate();
  store<<<1, 1>>>(Out);
  return probe::expect("the stored value", probe::collect(Out), 42);
}
