#include "lanes.h"
#include "probe.h"

__global__ void addLanes(int *Out) { atomicAdd(Out, lane()); }

int sumOfLanes() {
  int *Out = probe::allocate();
  addLanes<<<1, 4>>>(Out);
  return probe::collect(Out);
}
