#include "probe.h"

int main() {
  unsigned Rows = 65537, Columns = 65536;
  char *Data = nullptr, Last = 0;
  probe::check(cudaMalloc(&Data, size_t(Rows) * Columns));
  char *End = Data + size_t(Rows) * Columns;
  probe::check(cudaMemset(End - 1, 0, 1));
  probe::check(cudaMemset(Data, 1, Rows * Columns));
  probe::check(cudaMemcpy(&Last, End - 1, 1, cudaMemcpyDeviceToHost));
  return probe::expect("the last byte", Last, 1);
}
