#include "probe.h"

__global__ void last(const int *In, int *Out) { *Out = In[3]; }

int main() {
  int *Out = probe::allocate();
  int Primes[4] = {2, 3, 5, 7};
  last<<<1, 1>>>(Primes, Out);
  return probe::expect("the last prime", probe::collect(Out), 7);
}
