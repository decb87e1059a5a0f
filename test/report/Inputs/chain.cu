using Step = int (*)(int);
__device__ int bump(int x) { return x + 1; }
__global__ void apply(Step step, int *out) { *out = step(*out); }
void submit(Step step, int *out) { apply<<<1, 1>>>(step, out); }

void run(int *out) {
  submit(bump, out);
}
