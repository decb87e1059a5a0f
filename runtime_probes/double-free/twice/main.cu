#include "probe.h"

int main() {
  int *Data = probe::allocate(), *Alias = Data;
  probe::check(cudaFree(Data));
  probe::check(cudaFree(Alias));
}
