#include "drag.cuh"

__device__ float drag(float speed) { return 0.01f * speed * fabsf(speed); }
