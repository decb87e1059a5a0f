#include "probe.h"
#include "shape.h"

#include <new>

struct Square : Shape {
  __device__ explicit Square(int Side) : Side(Side) {}
  __device__ int area() const override { return Side * Side; }
  int Side;
};

__global__ void construct(Square *Place, int Side) {
  new (Place) Square(Side);
  pad<64>();
}

Shape *makeSquare(int Side) {
  Square *Place;
  probe::check(cudaMalloc(&Place, sizeof(Square)));
  construct<<<1, 1>>>(Place, Side);
  probe::finish();
  return Place;
}
