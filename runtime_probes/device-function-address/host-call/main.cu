#include "probe.h"

__device__ int twice(int X) { return 2 * X; }

static int apply(int (*F)(int)) { return F(21); }

int main() {
  puts("calling twice");
  return probe::expect("twice(21)", apply(twice), 42);
}
