#include "probe.h"

#include <string.h>

__global__ void last(const int *In, int *Out) { *Out = In[3]; }

int main() {
  int *Out = probe::allocate();
  int Primes[4] = {2, 3, 5, 7};
  int *In;
  probe::check(cudaMalloc(&In, sizeof(Primes)));
  memcpy(In, Primes, sizeof(Primes));
  last<<<1, 1>>>(In, Out);
  return probe::expect("the last prime", probe::collect(Out), 7);
}
