#include "probe.h"
#include <algorithm>

template <class T> __host__ __device__ T larger(T A, T B) {
  return std::max(A, B);
}

__global__ void run(int X, int *Out) { *Out = larger(X, 3); }

int main() {
  int *Out = probe::allocate();
  run<<<1, 1>>>(6, Out);
  return probe::expect("the larger", probe::collect(Out), 6);
}
