#include "probe.h"

#include <new>

struct Shape {
  __host__ __device__ virtual int area() const = 0;
};

struct Square : Shape {
  __host__ __device__ explicit Square(int Side) : Side(Side) {}
  __host__ __device__ int area() const override { return Side * Side; }
  int Side;
};

__global__ void measure(const Shape *S, int *Out) { *Out = S->area(); }

int main() {
  int *Out = probe::allocate();
  Square *Place;
  probe::check(cudaMalloc(&Place, sizeof(Square)));
  Square Local(5);
  probe::check(cudaMemcpy(Place, &Local, sizeof(Local), cudaMemcpyDefault));
  measure<<<1, 1>>>(Place, Out);
  return probe::expect("the area", probe::collect(Out), 25);
}
