#include "store.h"

template <class T> __global__ void store(T *Out, T Value) { *Out = Value; }

template <class T> void launchStore(T *Out, T Value) {
  store<<<1, 1>>>(Out, Value);
}

void clear(int *Out) { launchStore(Out, 0); }
