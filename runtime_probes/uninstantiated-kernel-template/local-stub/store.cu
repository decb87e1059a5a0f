#include "store.cuh"

template <class T> __global__ void store(T *Out, T Value) { *Out = Value; }

template __global__ void store<int>(int *, int);
