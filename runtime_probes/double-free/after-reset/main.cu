#include "probe.h"

struct Buffer {
  ~Buffer() { probe::check(cudaFree(Data)); }
  int *Data = probe::allocate();
};

int main() {
  Buffer Scratch;
  probe::check(cudaDeviceReset());
}
