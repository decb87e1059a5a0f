#include "probe.h"

int main() {
  int Host[8] = {1, 2, 3, 4, 5, 6, 7, 8}, *Device;
  probe::check(cudaMalloc(&Device, 4 * sizeof(int)));
  probe::check(cudaMemcpy(Device, Host, sizeof(Host), cudaMemcpyHostToDevice));
  return probe::expect("the first", probe::collect(Device), 1);
}
