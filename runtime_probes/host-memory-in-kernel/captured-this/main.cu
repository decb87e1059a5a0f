#include "probe.h"

template <class Body> __global__ void once(Body B) { B(); }

struct Scaler {
  int Scale = 5;
  void run(int *Out) {
    once<<<1, 1>>>([=] __device__() { *Out = Scale * 4; });
  }
};

int main() {
  int *Out = probe::allocate();
  Scaler S;
  S.run(Out);
  return probe::expect("Scale * 4", probe::collect(Out), 20);
}
