// What every probe program uses to say what happened to it. culint-probe puts
// a copy beside each side's sources, and reads the lines that it prints.

#ifndef PROBE_H
#define PROBE_H

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

namespace probe {

/// The exit status of a program whose result is \p Got.
inline int expect(const char *What, int Got, int Wanted) {
  if (Got != Wanted) {
    printf("wrong value: %s is %d, not %d\n", What, Got, Wanted);
    return 1;
  }
  printf("%s is %d\n", What, Got);
  return 0;
}

/// The function \p Symbol of the shared library \p Library.
template <class Function>
Function *load(const char *Library, const char *Symbol) {
  void *Handle = dlopen(Library, RTLD_NOW);
  void *Address = Handle ? dlsym(Handle, Symbol) : nullptr;
  if (!Address) {
    printf("cannot load: %s\n", dlerror());
    exit(1);
  }
  return reinterpret_cast<Function *>(Address);
}

#ifdef __CUDACC__
inline void check(cudaError_t Status) {
  if (Status != cudaSuccess) {
    printf("%s\n", cudaGetErrorName(Status));
    exit(1);
  }
}

/// Waits for the kernels launched so far, and stops if one failed.
inline void finish() {
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

/// An int in device memory, set to zero.
inline int *allocate() {
  int *Device = nullptr;
  check(cudaMalloc(&Device, sizeof(int)));
  check(cudaMemset(Device, 0, sizeof(int)));
  return Device;
}

/// What the kernels have left in \p Device, which is freed.
inline int collect(int *Device) {
  finish();
  int Value = 0;
  check(cudaMemcpy(&Value, Device, sizeof(int), cudaMemcpyDeviceToHost));
  check(cudaFree(Device));
  return Value;
}
#endif

} // namespace probe

#endif
