#include "probe.h"
#include "visits.cuh"

__global__ void readVisits(int *Out) { *Out = Visits; }

int main() {
  visit(16);
  int *Out = probe::allocate();
  readVisits<<<1, 1>>>(Out);
  return probe::expect("Visits", probe::collect(Out), 16);
}
