#include "probe.h"

struct Origin {
  int Start;
};

struct Axis : virtual Origin {
  int Step;
};

__global__ void third(const Axis *A, int *Out) {
  *Out = A->Start + 3 * A->Step;
}

int main() {
  int *Out = probe::allocate();
  Axis Local;
  Local.Start = 100;
  Local.Step = 2;
  Axis *Place;
  probe::check(cudaMalloc(&Place, sizeof(Axis)));
  probe::check(cudaMemcpy(Place, &Local, sizeof(Local), cudaMemcpyDefault));
  third<<<1, 1>>>(Place, Out);
  return probe::expect("the third tick", probe::collect(Out), 106);
}
