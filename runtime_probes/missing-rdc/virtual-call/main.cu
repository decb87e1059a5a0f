#include "probe.h"
#include "shape.h"

__global__ void measure(const Shape *S, int *Out) {
  *Out = S->area();
  pad<256>();
}

int main() {
  int *Out = probe::allocate();
  measure<<<1, 1>>>(makeSquare(5), Out);
  return probe::expect("the area", probe::collect(Out), 25);
}
