#include "probe.h"

int main() {
  auto *Area = probe::load<int(int)>("./libplugin.so", "area");
  return probe::expect("area(9)", Area(9), 81);
}
