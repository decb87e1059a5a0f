#include "probe.h"

struct Span {
  const int *Data;
  int Size;
};

__global__ void last(Span In, int *Out) { *Out = In.Data[In.Size - 1]; }

int main() {
  int *Out = probe::allocate();
  int Primes[4] = {2, 3, 5, 7};
  Span All = {Primes, 4};
  last<<<1, 1>>>(All, Out);
  return probe::expect("the last prime", probe::collect(Out), 7);
}
