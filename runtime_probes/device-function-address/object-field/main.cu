#include "probe.h"

struct Layer {
  int Bias;
  int (*Activation)(int);
};

__device__ int rectify(int X) { return X < 0 ? 0 : X; }

__global__ void forward(Layer L, int *Out) { *Out = L.Activation(L.Bias + 2); }

int main() {
  Layer L;
  L.Bias = 3;
  L.Activation = rectify;
  int *Out = probe::allocate();
  forward<<<1, 1>>>(L, Out);
  return probe::expect("the layer's output", probe::collect(Out), 5);
}
