#include "probe.h"

struct Buffer {
  Buffer() { probe::check(cudaMalloc(&Data, 64 << 20)); }
  ~Buffer() { cudaFree(Data); }
  int *Data = nullptr;
};

int main() {
  int *Data = Buffer().Data;
  probe::check(cudaMemset(Data, 0, sizeof(int)));
  probe::finish();
}
