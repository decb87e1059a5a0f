#include <cuda_runtime.h>

static __global__ void __launch_bounds__(32) answer(int *Out) { *Out = 42; }

int answerFromGpu();
