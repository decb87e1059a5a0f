# What the CUDA driver has that differs from the runtime's form.
version: 1

steps:
  # A CUDA_MEMCPY2D. Each end has a CUmemorytype; zero stands for an array.
  rows:
    - {let: 0, as: src}
    - {let: load(p + 24) + size(p) + size(p + 8) * size(p + 48), as: src, if: int(p + 16) == 1}
    - {let: load(p + 32) + size(p) + size(p + 8) * size(p + 48), as: src, if: int(p + 16) % 2 == 0}
    - {let: 0, as: dst}
    - {let: load(p + 80) + size(p + 56) + size(p + 64) * size(p + 104), as: dst, if: int(p + 72) == 1}
    - {let: load(p + 88) + size(p + 56) + size(p + 64) * size(p + 104), as: dst, if: int(p + 72) % 2 == 0}
  # A CUDA_MEMCPY3D.
  volume:
    - {let: size(p) + size(p + 72) * (size(p + 8) + size(p + 80) * size(p + 16)), as: start}
    - {let: 0, as: src}
    - {let: load(p + 40) + start, as: src, if: int(p + 32) == 1}
    - {let: load(p + 48) + start, as: src, if: int(p + 32) % 2 == 0}
    - {let: size(p + 88) + size(p + 160) * (size(p + 96) + size(p + 168) * size(p + 104)), as: start}
    - {let: 0, as: dst}
    - {let: load(p + 128) + start, as: dst, if: int(p + 120) == 1}
    - {let: load(p + 136) + start, as: dst, if: int(p + 120) % 2 == 0}

models:
  # It frees all that was made in that context, which is not told from any other.
  - {name: [cuCtxDestroy, cuDevicePrimaryCtxRelease, cuDevicePrimaryCtxReset], effects: [{wait: all}, {reset-device: all, value: 1}]}
  - name: cuMemcpy
    params: [dst, src, count]
    effects: [{copy: dst, from: src, bytes: count}]
  - name: cuMemcpyAsync
    params: [dst, src, count, stream]
    effects: [{copy: dst, from: src, bytes: count, stream: stream}]
  # The directions are the values of cudaMemcpyKind.
  - name: cuMemcpyHtoD
    params: [dst, src, count]
    effects: [{copy: dst, from: src, bytes: count, direction: 1}]
  - name: cuMemcpyHtoDAsync
    params: [dst, src, count, stream]
    effects: [{copy: dst, from: src, bytes: count, direction: 1, stream: stream}]
  - name: cuMemcpyDtoH
    params: [dst, src, count]
    effects: [{copy: dst, from: src, bytes: count, direction: 2}]
  - name: cuMemcpyDtoHAsync
    params: [dst, src, count, stream]
    effects: [{copy: dst, from: src, bytes: count, direction: 2, stream: stream}]
  - name: cuMemcpyDtoD
    params: [dst, src, count]
    effects: [{copy: dst, from: src, bytes: count, direction: 3}]
  - name: cuMemcpyDtoDAsync
    params: [dst, src, count, stream]
    effects: [{copy: dst, from: src, bytes: count, direction: 3, stream: stream}]
  - name: cuMemcpyHtoAAsync
    params: [dst, offset, src, count, stream]
    effects: [{copy: array, from: src, bytes: count, stream: stream}]
  - name: cuMemcpyAtoHAsync
    params: [dst, src, offset, count, stream]
    effects: [{copy: dst, from: array, bytes: count, stream: stream}]
  - name: [cuMemcpy2D, cuMemcpy2DUnaligned]
    params: [p]
    effects: [rows, {copy: dst, from: src, pitched: true}]
  - name: cuMemcpy2DAsync
    params: [p, stream]
    effects: [rows, {copy: dst, from: src, stream: stream, pitched: true}]
  - name: cuMemcpy3D
    params: [p]
    effects: [volume, {copy: dst, from: src, pitched: true}]
  - name: [cuMemcpy3DAsync, cuMemcpy3DPeerAsync]
    params: [p, stream]
    effects: [volume, {copy: dst, from: src, stream: stream, pitched: true}]

  - name: cuMemsetD16
    params: [dst, value, n]
    effects: [{fill: dst, value: value, bytes: 2 * n}]
  - name: cuMemsetD32
    params: [dst, value, n]
    effects: [{fill: dst, value: value, bytes: 4 * n}]
  - name: cuMemsetD16Async
    params: [dst, value, n, stream]
    effects: [{fill: dst, value: value, bytes: 2 * n, stream: stream}]
  - name: cuMemsetD32Async
    params: [dst, value, n, stream]
    effects: [{fill: dst, value: value, bytes: 4 * n, stream: stream}]
  - name: [cuMemsetD2D16, cuMemsetD2D32]
    params: [dst, pitch, value]
    effects: [{fill: dst, value: value, pitched: true}]
  - name: [cuMemsetD2D16Async, cuMemsetD2D32Async]
    params: [dst, pitch, value, width, height, stream]
    effects: [{fill: dst, value: value, stream: stream, pitched: true}]

  - name: cuKernelSetAttribute
    params: [attrib, value, kernel]
    effects: [{allow-shared: kernel, bytes: value, if: attrib == 8}]
  - name: [cuLaunchKernel, cuLaunchCooperativeKernel]
    params: [f, gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes, stream]
    partial: true
    effects: [{enqueue: stream}]

  - name: [cuCtxSetCurrent, cuCtxPushCurrent, cuGraphDestroy, cuProfiler*,
           cuMemAdvise]
  - name: [cuGetError*, cuDeviceGet*, cuCtxGet*, cuCtxPopCurrent, cuOccupancy*, cuFuncGet*,
           cuEventElapsedTime, cuMemHostGet*, cuMemGetInfo]
    partial: true
  - name: cuPointerGetAttribute
    params: [data, attribute, ptr]
    effects: [{write: data, of: ptr}]
  - name: cuPointerGetAttributes
    partial: true
