struct Shape {
  __device__ virtual int area() const = 0;
};

Shape *makeSquare(int Side);

// A stray jump could land on the endless loop that ends every kernel's code.
// Both kernels are padded so that it lands on harmless instructions instead.
template <int Instructions> __forceinline__ __device__ void pad() {
#pragma unroll
  for (int I = 0; I < Instructions; ++I)
    asm volatile("pmevent 0;");
}
