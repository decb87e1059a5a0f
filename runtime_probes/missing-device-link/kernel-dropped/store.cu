__global__ void store(int *Out) { *Out = 42; }

__global__ void clear(int *Out) { *Out = 0; }

void launchClear(int *Out) { clear<<<1, 1>>>(Out); }
