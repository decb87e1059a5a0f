#include "probe.h"
#include "store.cuh"

int main() {
  int *Out = probe::allocate();
  store<<<1, 1>>>(Out, 42);
  return probe::expect("the stored value", probe::collect(Out), 42);
}
