#include "probe.h"

int main() {
  int Host = 5, *Device = nullptr;
  probe::check(cudaMemcpy(Device, &Host, sizeof(int), cudaMemcpyHostToDevice));
  return probe::expect("the copy", probe::collect(Device), 5);
}
