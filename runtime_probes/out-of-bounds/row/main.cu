#include "probe.h"

__global__ void sum(int *Out) {
  int Tile[8][4];
  for (int Y = 0; Y < 4; ++Y)
    for (int X = 0; X < 8; ++X)
      Tile[Y][X] = X + 8 * Y;
  for (int Y = 0; Y < 4; ++Y)
    for (int X = 0; X < 8; ++X)
      *Out += Tile[Y][X];
}

int main() {
  int *Out = probe::allocate();
  sum<<<1, 1>>>(Out);
  return probe::expect("the sum", probe::collect(Out), 496);
}
