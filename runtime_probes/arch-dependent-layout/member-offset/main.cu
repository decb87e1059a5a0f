#include "probe.h"

struct Settings {
#ifndef __CUDA_ARCH__
  int HostHandle;
#endif
  int Gain;
};

__global__ void run(Settings Given, int *Out) { *Out = Given.Gain; }

int main() {
  int *Out = probe::allocate();
  Settings Given = {};
  Given.Gain = 5;
  run<<<1, 1>>>(Given, Out);
  return probe::expect("the gain", probe::collect(Out), 5);
}
