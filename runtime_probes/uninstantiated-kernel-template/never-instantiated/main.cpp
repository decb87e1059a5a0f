#include "probe.h"

int main() {
  auto *Square =
      probe::load<int(int)>("./libsquare.so", "_Z11squareOnGpuIiEiT_");
  return probe::expect("the square of 9", Square(9), 81);
}
