#include "probe.h"

__global__ void multiply(int *Out, int A, int B) {
  int Product;
  asm("mul.wide.s32 %0, %1, %2;" : "=r"(Product) : "r"(A), "r"(B));
  *Out = Product;
}

int main() {
  int *Out = probe::allocate();
  multiply<<<1, 1>>>(Out, 6, 7);
  return probe::expect("6 * 7", probe::collect(Out), 42);
}
