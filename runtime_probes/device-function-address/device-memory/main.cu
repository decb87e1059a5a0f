#include "probe.h"

using Operator = int (*)(int, int);

__device__ int add(int A, int B) { return A + B; }
__device__ int multiply(int A, int B) { return A * B; }

__constant__ Operator Operators[2];

__global__ void evaluate(int Code, int *Out) { *Out = Operators[Code](6, 7); }

int main() {
  Operator Table[2] = {add, multiply};
  probe::check(cudaMemcpyToSymbol(Operators, Table, sizeof(Table)));
  int *Out = probe::allocate();
  evaluate<<<1, 1>>>(1, Out);
  return probe::expect("multiply(6, 7)", probe::collect(Out), 42);
}
