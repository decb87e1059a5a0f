#include "probe.h"
#include "visits.cuh"

__global__ void countVisit() { atomicAdd(&Visits, 1); }

void visit(int Threads) {
  countVisit<<<1, Threads>>>();
  probe::finish();
}
