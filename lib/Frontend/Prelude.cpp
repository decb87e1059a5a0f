#include "Frontend/Dialect.h"

namespace culint {

StringRef preludeText() {
  return R"cuda(
#pragma clang system_header
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <crt/host_defines.h>
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__

// <new> must keep the attributes that Clang gives its implicit declarations.
#if __has_include(<bits/exception.h>)
#pragma clang force_cuda_host_device begin
#include <bits/exception.h>
#pragma clang force_cuda_host_device end
#endif
#include <new>
__attribute__((device)) void *operator new(__SIZE_TYPE__, void *) noexcept;
__attribute__((device)) void *operator new[](__SIZE_TYPE__, void *) noexcept;
__attribute__((device)) void operator delete(void *, void *) noexcept;
__attribute__((device)) void operator delete[](void *, void *) noexcept;
__attribute__((device)) void *operator new(__SIZE_TYPE__, const std::nothrow_t &) noexcept;
__attribute__((device)) void *operator new[](__SIZE_TYPE__, const std::nothrow_t &) noexcept;

#undef __host__
#undef __device__
#undef __constant__
#undef __managed__
#undef __shared__
#undef __device_builtin_texture_type__
#undef __device_builtin_surface_type__
#undef __grid_constant__
#undef __cluster_dims__
#define __host__ __attribute__((annotate("culint:host")))
#define __device__ __attribute__((annotate("culint:device")))
#define __constant__ __attribute__((annotate("culint:constant")))
#define __managed__ __attribute__((annotate("culint:managed")))
#define __shared__ __attribute__((culint_shared))
#define __device_builtin_texture_type__
#define __device_builtin_surface_type__
#define __grid_constant__
#define __cluster_dims__(...)
// Clang's own is for its device side, and it drops the calls of that from here.
extern "C" __attribute__((host)) __device__ void __syncthreads();
#pragma clang force_cuda_host_device begin

// What nvcc has built in. LambdaTraits.h sets the values of each instance.
template <class> struct __culint_lambda {
  enum : bool { device = false, host_device = false };
};
#define __nv_is_extended_device_lambda_closure_type(...)                      \
  (static_cast<bool>(::__culint_lambda<__VA_ARGS__>::device))
#define __nv_is_extended_host_device_lambda_closure_type(...)                 \
  (static_cast<bool>(::__culint_lambda<__VA_ARGS__>::host_device))
// Clang knows every lambda's return type on both sides.
#define __nv_is_extended_device_lambda_with_preserved_return_type(...)        \
  __nv_is_extended_device_lambda_closure_type(__VA_ARGS__)

extern const struct __culint_unknown {
  template <class T> __host__ __device__ operator T() const;
} $;

// Clang includes it for every file, and Thrust takes the version from it.
#ifndef __NVCC__
#include <cuda.h>
#endif

#if defined(__CULINT_OLD_CODE__) &&                                           \
    (__CUDACC_VER_MAJOR__ >= 13 || CUDA_VERSION >= 13000)
// Puts back the members that cudaDeviceProp has lost.
#define totalGlobalMem totalGlobalMem; int clockRate, memoryClockRate,         \
  deviceOverlap, kernelExecTimeoutEnabled, computeMode,                       \
  cooperativeMultiDeviceLaunch
#include <cuda_runtime.h>
#undef totalGlobalMem
#else
#include <cuda_runtime.h>
#endif

#if CUDART_VERSION >= 12080
#define __CULINT_RETURNS_OLD(NAME)                                            \
  template <class T, class... Rest> __device__ T NAME(T *, Rest...);
#define __CULINT_RETURNS(TYPE, NAME)                                          \
  template <class... All> __device__ TYPE NAME(All...);
__CULINT_RETURNS_OLD(__nv_atomic_fetch_add)
__CULINT_RETURNS_OLD(__nv_atomic_fetch_sub)
__CULINT_RETURNS_OLD(__nv_atomic_fetch_and)
__CULINT_RETURNS_OLD(__nv_atomic_fetch_or)
__CULINT_RETURNS_OLD(__nv_atomic_fetch_xor)
__CULINT_RETURNS_OLD(__nv_atomic_fetch_min)
__CULINT_RETURNS_OLD(__nv_atomic_fetch_max)
__CULINT_RETURNS_OLD(__nv_atomic_load_n)
__CULINT_RETURNS_OLD(__nv_atomic_exchange_n)
__CULINT_RETURNS(void, __nv_atomic_add)
__CULINT_RETURNS(void, __nv_atomic_sub)
__CULINT_RETURNS(void, __nv_atomic_and)
__CULINT_RETURNS(void, __nv_atomic_or)
__CULINT_RETURNS(void, __nv_atomic_xor)
__CULINT_RETURNS(void, __nv_atomic_min)
__CULINT_RETURNS(void, __nv_atomic_max)
__CULINT_RETURNS(void, __nv_atomic_load)
__CULINT_RETURNS(void, __nv_atomic_store)
__CULINT_RETURNS(void, __nv_atomic_store_n)
__CULINT_RETURNS(void, __nv_atomic_exchange)
__CULINT_RETURNS(void, __nv_atomic_thread_fence)
__CULINT_RETURNS(bool, __nv_atomic_compare_exchange)
__CULINT_RETURNS(bool, __nv_atomic_compare_exchange_n)
#endif

#ifdef __CULINT_OLD_CODE__
// Templates, so that they give way to any declaration that still exists.
#define __CULINT_REMOVED(NAME)                                                \
  template <class... All> cudaError_t NAME(const All &...);
__CULINT_REMOVED(cudaThreadSynchronize)
__CULINT_REMOVED(cudaThreadExit)
__CULINT_REMOVED(cudaThreadSetLimit)
__CULINT_REMOVED(cudaThreadGetLimit)
__CULINT_REMOVED(cudaThreadSetCacheConfig)
__CULINT_REMOVED(cudaThreadGetCacheConfig)
__CULINT_REMOVED(cudaDeviceSynchronize)
__CULINT_REMOVED(cudaConfigureCall)
__CULINT_REMOVED(cudaSetupArgument)
__CULINT_REMOVED(cudaLaunch)
__CULINT_REMOVED(cudaMemAdvise)
__CULINT_REMOVED(cudaMemPrefetchAsync)
#define __CULINT_REMOVED_SHUFFLE(NAME)                                        \
  template <class T, class... Rest> __device__ T NAME(T, Rest...);
__CULINT_REMOVED_SHUFFLE(__shfl)
__CULINT_REMOVED_SHUFFLE(__shfl_up)
__CULINT_REMOVED_SHUFFLE(__shfl_down)
__CULINT_REMOVED_SHUFFLE(__shfl_xor)
template <class T> __device__ int __any(T);
template <class T> __device__ int __all(T);
template <class T> __device__ unsigned __ballot(T);

#if CUDART_VERSION >= 12000
__CULINT_REMOVED(cudaBindTexture)
__CULINT_REMOVED(cudaBindTexture2D)
__CULINT_REMOVED(cudaBindTextureToArray)
__CULINT_REMOVED(cudaUnbindTexture)
__CULINT_REMOVED(cudaBindSurfaceToArray)
struct textureReference {
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
};
template <class T, int = 1, cudaTextureReadMode = cudaReadModeElementType>
struct texture : textureReference {};
template <class T, int = 1> struct surface {
  operator cudaSurfaceObject_t() const;
};
template <class T, cudaTextureReadMode>
struct __culint_texel { typedef T type; };
template <class T> struct __culint_normalised { typedef float type; };
template <> struct __culint_normalised<uchar2> { typedef float2 type; };
template <> struct __culint_normalised<uchar4> { typedef float4 type; };
template <> struct __culint_normalised<ushort4> { typedef float4 type; };
template <class T>
struct __culint_texel<T, cudaReadModeNormalizedFloat>
    : __culint_normalised<T> {};
#define __CULINT_REMOVED_FETCH(NAME)                                          \
  template <class T, int N, cudaTextureReadMode M, class... Rest>             \
  __device__ typename __culint_texel<T, M>::type NAME(texture<T, N, M>, Rest...);
__CULINT_REMOVED_FETCH(tex1Dfetch)
__CULINT_REMOVED_FETCH(tex1D)
__CULINT_REMOVED_FETCH(tex2D)
__CULINT_REMOVED_FETCH(tex3D)
#endif
#endif
)cuda";
}

} // namespace culint
