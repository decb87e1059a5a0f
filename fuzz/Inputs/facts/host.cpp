__global__ void kernel(int count);
void start(int count) {
  while (count--)
    kernel<<<1, 1>>>(count);
}
