#include "Facts/KnownFunctions.h"

namespace culint {
namespace {

using enum Effect;

/// The first match counts.
constexpr KnownFunction Functions[] = {
    {"malloc", ReturnsMemory, 0, 0, 0, Memory::HostHeap},
    {"calloc", ReturnsMemory, 0, 0, 0, Memory::HostHeap},
    {"aligned_alloc", ReturnsMemory, 0, 0, 0, Memory::HostHeap},
    {"operator new*", ReturnsMemory, 0, 0, 0, Memory::HostHeap},
    {"posix_memalign", Allocates, 0, 0, 0, Memory::HostHeap},
    {"cudaMalloc", Allocates, 0, 0, 0, Memory::Device},
    {"cudaMallocAsync", Allocates, 0, 0, 0, Memory::Device},
    {"cudaMallocFromPoolAsync", Allocates, 0, 0, 0, Memory::Device},
    {"cudaMallocPitch", Allocates, 0, 0, 0, Memory::Device},
    {"cudaMallocManaged", Allocates, 0, 0, 0, Memory::Managed},
    {"cudaMallocHost", Allocates, 0, 0, 0, Memory::Pinned},
    {"cudaHostAlloc", Allocates, 0, 0, 0, Memory::Pinned},
    {"cuMemAlloc_v2", Allocates, 0, 0, 0, Memory::Device},
    {"cuMemAllocManaged", Allocates, 0, 0, 0, Memory::Managed},

    {"memcpy", Copies, 0, 1, 2},
    {"memmove", Copies, 0, 1, 2},
    {"cudaMemcpy", Copies, 0, 1, 2},
    {"cudaMemcpyAsync", Copies, 0, 1, 2},
    {"cuMemcpyHtoD*", Copies, 0, 1, 2},
    {"cuMemcpyDtoH*", Copies, 0, 1, 2},
    {"cuMemcpyDtoD*", Copies, 0, 1, 2},
    {"cudaMemcpyToSymbol*", CopiesToSymbol, 0, 1, 2},
    {"cudaMemcpyFromSymbol*", CopiesFromSymbol, 0, 1, 2},
    {"cudaGraphAddMemcpyNodeToSymbol", CopiesToSymbol, 4, 5, 6},
    {"cudaGraphMemcpyNodeSetParamsToSymbol", CopiesToSymbol, 1, 2, 3},
    {"cudaGraphExecMemcpyNodeSetParamsToSymbol", CopiesToSymbol, 2, 3, 4},
    {"memset", Fills, 0, 1, 2},
    {"cudaMemset", Fills, 0, 1, 2},
    {"cudaMemsetAsync", Fills, 0, 1, 2},
    {"cudaGetSymbolAddress", MapsAddress, 0, 1},
    {"cudaHostGetDevicePointer", MapsAddress, 0, 1},
    {"atomic*", Atomic, 0},
    {"__cvta_generic_to_shared", ConvertsAddress, 0, 0, 0, Memory::Shared},
    {"__nvvm_get_smem_pointer", ConvertsAddress, 0, 0, 0, Memory::Shared},
    {"__cvta_generic_to_local", ConvertsAddress, 0, 0, 0, Memory::DeviceStack},
    {"__cvta_generic_to_global", ConvertsAddress},
    {"__cvta_shared_to_generic", ConvertsAddress},
    {"__cvta_local_to_generic", ConvertsAddress},
    {"__cvta_global_to_generic", ConvertsAddress},
    {"__isShared", TestsAddress, 0, 0, 0, Memory::Shared},
    {"__isLocal", TestsAddress, 0, 0, 0, Memory::DeviceStack},
    {"__isGlobal", TestsAddress, 0, 0, 0, Memory::Device},

    {"cudaLaunchKernel", LaunchesWithArray, 0, 3},
    {"cudaLaunchCooperativeKernel", LaunchesWithArray, 0, 3},
    {"cudaLaunchKernelExC", LaunchesWithArray, 1, 2},
    {"cudaLaunchKernelEx", LaunchesWithArguments, 1},

    {"free", None},
    {"operator delete*", None},
    {"cudaFree*", None},
    {"cudaHostRegister", None},
    {"cudaHostUnregister", None},
    {"cudaMemPrefetchAsync*", None},
    {"cudaMemAdvise*", None},
    {"printf", None},
    {"fprintf", None},

    {"std::move", Identity},
    {"std::forward", Identity},
    {"std::addressof", Identity},
    {"std::__addressof", Identity},
    {"std::as_const", Identity},
    {"std::launder", Identity},
    {"__builtin_addressof", Identity},
    {"__builtin_launder", Identity},
    {"__builtin_expect", Identity},
    {"__builtin_assume_aligned", Identity},
    {"thrust::raw_pointer_cast", Unwraps},
    {"thrust::pointer::get", Unwraps},
    {"thrust::device_ptr::get", Unwraps},

    {"std::vector::vector", ContainerAssign, 0, 0, 0, Memory::HostHeap},
    {"std::vector::operator=", ContainerAssign, 0, 0, 0, Memory::HostHeap},
    {"std::vector::push_back", ContainerAppend},
    {"std::vector::emplace_back", ContainerAppend},
    {"std::vector::operator[]", ContainerElement},
    {"std::vector::at", ContainerElement},
    {"std::vector::back", ContainerAnyElement},
    {"std::vector::front", ContainerData},
    {"std::vector::data", ContainerData},
    {"std::vector::begin", ContainerData},
    {"std::vector::~", None},
    {"std::vector::reserve", None},
    {"std::vector::resize", None},
    {"std::vector::end", None},
    {"std::vector::*", ContainerOther},
    {"std::map::map", ContainerAssign, 0, 0, 0, Memory::HostHeap},
    {"std::map::operator[]", ContainerAnyElement},
    {"std::map::at", ContainerAnyElement},
    {"std::map::*", ContainerOther},
    {"std::unordered_map::unordered_map", ContainerAssign, 0, 0, 0,
     Memory::HostHeap},
    {"std::unordered_map::operator[]", ContainerAnyElement},
    {"std::unordered_map::at", ContainerAnyElement},
    {"std::unordered_map::*", ContainerOther},
    {"thrust::host_vector::host_vector", ContainerAssign, 0, 0, 0,
     Memory::HostHeap},
    {"thrust::host_vector::operator=", ContainerAssign, 0, 0, 0,
     Memory::HostHeap},
    {"thrust::device_vector::device_vector", ContainerAssign, 0, 0, 0,
     Memory::Device},
    {"thrust::device_vector::operator=", ContainerAssign, 0, 0, 0,
     Memory::Device},
    {"thrust::detail::vector_base::push_back", ContainerAppend},
    {"thrust::detail::vector_base::operator[]", ContainerElement},
    {"thrust::detail::vector_base::data", ContainerData},
    {"thrust::detail::vector_base::*", ContainerOther},
};

constexpr StringLiteral DeviceBuiltins[] = {"threadIdx",
                                            "blockIdx",
                                            "blockDim",
                                            "gridDim",
                                            "warpSize",
                                            "__syncthreads*",
                                            "__syncwarp",
                                            "__threadfence*",
                                            "__shfl*",
                                            "__ballot*",
                                            "__any_sync",
                                            "__all_sync",
                                            "__match_any_sync",
                                            "__match_all_sync",
                                            "__activemask",
                                            "__reduce_*",
                                            "__ldg",
                                            "__ldcs",
                                            "__ldca",
                                            "__ldcg",
                                            "__stcs",
                                            "__stcg",
                                            "__popc*",
                                            "__clz*",
                                            "__ffs*",
                                            "__brev*",
                                            "__mul24",
                                            "__umul24",
                                            "__mulhi",
                                            "__umulhi",
                                            "__fdividef",
                                            "__saturatef",
                                            "__fmaf_r*",
                                            "__fadd_r*",
                                            "__fmul_r*",
                                            "__float_as_*",
                                            "__int_as_float",
                                            "__uint_as_float",
                                            "__float2int_*",
                                            "__byte_perm",
                                            "__dp4a",
                                            "__nanosleep",
                                            "__trap",
                                            "clock64",
                                            "tex1D*",
                                            "tex2D*",
                                            "tex3D*",
                                            "atomicAdd*",
                                            "atomicSub*",
                                            "atomicExch*",
                                            "atomicMin*",
                                            "atomicMax*",
                                            "atomicInc*",
                                            "atomicDec*",
                                            "atomicCAS*",
                                            "atomicAnd*",
                                            "atomicOr*",
                                            "atomicXor*"};

constexpr StringLiteral Qualifiers[] = {
    "__global__",        "__device__",      "__host__",
    "__shared__",        "__constant__",    "__managed__",
    "__launch_bounds__", "__forceinline__", "__grid_constant__"};

/// Each is declared in Frontend/Prelude.cpp.
constexpr StringLiteral RemovedApi[] = {"cudaThread*",
                                        "texture",
                                        "surface",
                                        "textureReference",
                                        "cudaBindTexture*",
                                        "cudaUnbindTexture",
                                        "cudaBindSurfaceToArray",
                                        "cudaConfigureCall",
                                        "cudaSetupArgument",
                                        "cudaLaunch",
                                        "__shfl",
                                        "__shfl_up",
                                        "__shfl_down",
                                        "__shfl_xor",
                                        "__any",
                                        "__all",
                                        "__ballot",
                                        "cudaDeviceSynchronize",
                                        "cudaMemAdvise",
                                        "cudaMemPrefetchAsync",
                                        "clockRate",
                                        "memoryClockRate",
                                        "deviceOverlap",
                                        "kernelExecTimeoutEnabled",
                                        "computeMode",
                                        "cooperativeMultiDeviceLaunch"};

bool matches(StringRef Pattern, StringRef Text) {
  return Pattern.consume_back("*") ? Text.starts_with(Pattern)
                                   : Text == Pattern;
}

bool matchesAny(ArrayRef<StringLiteral> Patterns, StringRef Text) {
  return llvm::any_of(Patterns, [&](StringRef P) { return matches(P, Text); });
}

const KnownFunction *search(StringRef LibraryName) {
  if (LibraryName.starts_with("cuda::std::"))
    LibraryName.consume_front("cuda::");
  // With per-thread default streams, the headers rename their functions.
  if (!LibraryName.consume_back("_ptds"))
    LibraryName.consume_back("_ptsz");
  if (LibraryName.starts_with("__builtin_mem"))
    LibraryName.consume_front("__builtin_");
  for (const KnownFunction &F : Functions)
    if (matches(F.Pattern, LibraryName))
      return &F;
  return nullptr;
}

} // namespace

const KnownFunction *findKnownFunction(Name LibraryName) {
  static DenseMap<Name, const KnownFunction *> Found;
  if (!LibraryName)
    return nullptr;
  auto [It, IsNew] = Found.try_emplace(LibraryName);
  if (IsNew)
    It->second = search(LibraryName.str());
  return It->second;
}

bool isDeviceBuiltin(StringRef Identifier) {
  return matchesAny(DeviceBuiltins, Identifier);
}

bool isCudaQualifier(StringRef Identifier) {
  return llvm::is_contained(Qualifiers, Identifier);
}

bool isRemovedApi(StringRef Identifier) {
  return matchesAny(RemovedApi, Identifier);
}

bool isDeviceAlgorithm(StringRef LibraryName) {
  return LibraryName.starts_with("cub::Device") ||
         (LibraryName.consume_front("thrust::") &&
          !LibraryName.contains("::") && !LibraryName.starts_with("make_") &&
          !LibraryName.ends_with("_cast") &&
          !LibraryName.starts_with("operator"));
}

bool mayLaunch(StringRef LibraryName) {
  const KnownFunction *Known = search(LibraryName);
  return isDeviceAlgorithm(LibraryName) ||
         (Known && (Known->Does == LaunchesWithArray ||
                    Known->Does == LaunchesWithArguments));
}

bool selectsDevice(StringRef LibraryName, StringRef ArgumentType) {
  return LibraryName.starts_with("cub::") ||
         ArgumentType.contains("device_ptr<") ||
         ArgumentType.contains("cuda_cub::");
}

} // namespace culint
