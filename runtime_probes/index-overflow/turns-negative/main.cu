#include "probe.h"

__global__ void lastRow(int *Out, int Width) {
  int Row = blockIdx.x;
  long long Start = Row * Width;
  if (Row == 3071)
    *Out = Start >> 20;
}

int main() {
  int *Out = probe::allocate();
  lastRow<<<3072, 1>>>(Out, 1 << 20);
  return probe::expect("the last row", probe::collect(Out), 3071);
}
