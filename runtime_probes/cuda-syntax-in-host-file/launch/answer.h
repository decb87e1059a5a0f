#include <cuda_runtime.h>

__global__ void answer(int *Out);

inline void launchAnswer(int *Out) { answer<<<1, 1>>>(Out); }

int answerFromGpu();
