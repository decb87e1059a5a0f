template <class T> __global__ void store(T *Out, T Value);
