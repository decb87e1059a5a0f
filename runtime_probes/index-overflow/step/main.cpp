#include "probe.h"

// The size is an input of the library, as that of a Python extension is.
int main() {
  return probe::load<int(size_t)>("./librun.so", "run")((1UL << 32) + 1);
}
