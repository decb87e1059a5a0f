#include "probe.h"

struct Options {
  int Scale;
};

__global__ void scale(const Options &O, int *Out) { *Out = O.Scale * 4; }

int main() {
  int *Out = probe::allocate();
  Options O = {5};
  scale<<<1, 1>>>(O, Out);
  return probe::expect("Scale * 4", probe::collect(Out), 20);
}
