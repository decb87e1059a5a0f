// Witnesses that leave a size, an offset or the other threads open.

__global__ void count(int *bins, int chosen) { bins[chosen] += 1; }

__global__ void exchange(float *data) {
  extern __shared__ float slots[];
  slots[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = slots[threadIdx.x ^ 1];
}

__global__ void scale(float *data) {
  data[blockIdx.x * blockDim.x + threadIdx.x] *= 2;
}

void scaleAll(float *data, int n) { scale<<<(n + 127) / 128, 128>>>(data); }

__global__ void mark(char *marks, const int *keys) {
  marks[keys[threadIdx.x] & 127] = 1;
}

void fillIn(int *);
int unseen();

int main() {
  char *marks;
  int *keys;
  cudaMallocManaged(&keys, 512);
  fillIn(keys);
  count<<<1, 64>>>(keys, unseen());
  cudaMalloc(&marks, 100);
  mark<<<1, 128>>>(marks, keys);
}
