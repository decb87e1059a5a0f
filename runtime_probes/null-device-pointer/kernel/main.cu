#include "probe.h"

__global__ void divide(int *Quotient, int *Rest) {
  *Quotient = 17 / 5;
  *Rest = 17 % 5;
}

int main() {
  int *Quotient = probe::allocate();
  divide<<<1, 1>>>(Quotient, nullptr);
  return probe::expect("the quotient", probe::collect(Quotient), 3);
}
