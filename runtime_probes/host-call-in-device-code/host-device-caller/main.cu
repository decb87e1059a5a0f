#include "probe.h"

struct Doubler {
  int operator()(int X) const { return 2 * X; }
};

template <class F> __host__ __device__ int apply(F Function, int X) {
  return Function(X);
}

__global__ void run(int X, int *Out) { *Out = apply(Doubler(), X); }

int main() {
  int *Out = probe::allocate();
  run<<<1, 1>>>(6, Out);
  return probe::expect("twice 6", probe::collect(Out), 12);
}
