#include "probe.h"

struct Item {
  int Weight;
#ifndef __CUDA_ARCH__
  int HostHandle;
#endif
};

__global__ void run(const Item *Items, int *Out) { *Out = Items[1].Weight; }

int main() {
  int *Out = probe::allocate();
  Item Items[2] = {}, *OnDevice = nullptr;
  Items[1].Weight = 5;
  probe::check(cudaMalloc(&OnDevice, sizeof(Items)));
  probe::check(cudaMemcpy(OnDevice, Items, sizeof(Items), cudaMemcpyDefault));
  run<<<1, 1>>>(OnDevice, Out);
  return probe::expect("the weight", probe::collect(Out), 5);
}
