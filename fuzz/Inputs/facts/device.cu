struct Pair {
  int first;
#ifdef __CUDA_ARCH__
  int second;
#endif
  __device__ virtual int sum() { return first; }
};
template <class T> __global__ void fill(T *to, Pair from) { // NOLINT(missing-rdc)
  asm("mov.u32 %0, %[in];" : "=r"(to[0]) : [in] "r"(from.sum()));
  Pair made;
}
template __global__ void fill(int *, Pair);
