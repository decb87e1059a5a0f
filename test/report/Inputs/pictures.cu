// One fault for each kind of picture.

__global__ void scale(float *data, float by) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] *= by;
}

__global__ void clear(int *marks, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n)
    marks[i] = 0;
}

__global__ void difference(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i] - in[i - 1];
}

__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}

__global__ void reverse(float *data) {
  __shared__ float tile[256];
  tile[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = tile[255 - threadIdx.x];
}

__global__ void sum(const float *in, float *total) {
  *total += in[threadIdx.x];
}

__global__ void shift(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i + 256 < n)
    data[i] = data[i + 256];
}

__global__ void widen(const float *in, float4 *out) {
  out[threadIdx.x] = reinterpret_cast<const float4 *>(in + 1)[threadIdx.x];
}

__global__ void paint(float *image, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width)
    image[y * width + x] = 0;
}

__global__ void stage(float *out) {
  __shared__ float rows[16][8];
  if (threadIdx.y == 1)
    rows[threadIdx.y][threadIdx.x] = 1;
}

int main() {
  const int n = 1000;
  float *a, *b, *image, host[100] = {};
  int *marks;
  cudaMalloc(&a, n * sizeof(float));
  cudaMalloc(&b, n * sizeof(float));
  cudaMalloc(&marks, n * sizeof(int));
  cudaMalloc(&image, 100 * 60 * sizeof(float));
  scale<<<(n + 255) / 256, 256>>>(a, 2);
  clear<<<(n + 255) / 256, 256>>>(marks, n);
  difference<<<(n + 255) / 256, 256>>>(a, b, n);
  fill<<<n / 256, 256>>>(a, n);
  reverse<<<1, 256>>>(a);
  sum<<<1, 256>>>(a, b);
  shift<<<(n + 255) / 256, 256>>>(a, n);
  widen<<<1, 64>>>(a, reinterpret_cast<float4 *>(b));
  paint<<<dim3(7, 4), dim3(16, 16)>>>(image, 100);
  stage<<<1, dim3(12, 4)>>>(a);
  cudaMemcpy(a, host, 128 * sizeof(float), cudaMemcpyHostToDevice);
}
