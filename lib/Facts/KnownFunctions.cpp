#include "Facts/KnownFunctions.h"

#include "Facts/NamePatterns.h"
#include "Facts/StreamFunctions.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

using enum Effect;

/// The first match counts.
constexpr KnownFunction Functions[] = {
    {"malloc", ReturnsMemory, 0, 0, 0, Memory::HostHeap},
    {.Pattern = "calloc",
     .Does = ReturnsMemory,
     .Third = NoArgument,
     .In = Memory::HostHeap,
     .IsZeroed = true},
    {"aligned_alloc", ReturnsMemory, 0, 0, 1, Memory::HostHeap},
    {"operator new*", ReturnsMemory, 0, 0, 0, Memory::HostHeap},
    {"posix_memalign", Allocates, 0, 0, 2, Memory::HostHeap},
    {"cudaMalloc", Allocates, 0, 0, 1, Memory::Device},
    {"cudaMallocAsync", Allocates, 0, 0, 1, Memory::Device},
    {"cudaMallocPitch", Allocates, 0, 1, 2, Memory::Device},
    {"cudaMalloc3D", Allocates, 0, 0, NoArgument, Memory::Device},
    {"cudaMallocManaged", Allocates, 0, 0, 1, Memory::Managed},
    {"cudaMallocHost", Allocates, 0, 0, 1, Memory::Pinned},
    {"cudaHostAlloc", Allocates, 0, 0, 1, Memory::Pinned},
    {"cuMemAlloc", Allocates, 0, 0, 1, Memory::Device},
    {"cuMemAllocAsync", Allocates, 0, 0, 1, Memory::Device},
    {"cuMemAllocPitch", Allocates, 0, 1, 2, Memory::Device},
    {"cuMemAllocManaged", Allocates, 0, 0, 1, Memory::Managed},
    {"cuMemAllocHost", Allocates, 0, 0, 1, Memory::Pinned},
    {"cuMemHostAlloc", Allocates, 0, 0, 1, Memory::Pinned},
    // A pool may be of the host's memory.
    {"cudaMallocFromPoolAsync", Allocates, 0, 0, 1, Memory::Unknown},
    {"cuMemAllocFromPoolAsync", Allocates, 0, 0, 1, Memory::Unknown},

    {"free", Frees, 0, 0, 0, Memory::HostHeap},
    {"operator delete*", Frees, 0, 0, 0, Memory::HostHeap},
    {"cudaFree", Frees, 0, 0, 0, Memory::Device},
    {"cudaFreeAsync", Frees, 0, 0, 0, Memory::Device},
    {"cuMemFree", Frees, 0, 0, 0, Memory::Device},
    {"cuMemFreeAsync", Frees, 0, 0, 0, Memory::Device},
    {"cudaFreeHost", Frees, 0, 0, 0, Memory::Pinned},
    {"cuMemFreeHost", Frees, 0, 0, 0, Memory::Pinned},

    {"memcpy", Copies, 0, 1, 2},
    {"memmove", Copies, 0, 1, 2},
    {"cudaMemcpy", Copies, 0, 1, 2, {}, 3},
    {"cudaMemcpyAsync", Copies, 0, 1, 2, {}, 3},
    {"cudaMemcpy2D", Copies, 0, 2, 4, {}, 6, true},
    {"cudaMemcpy2DAsync", Copies, 0, 2, 4, {}, 6, true},
    {"cudaMemcpyPeer*", Copies, 0, 2, 4},
    {"cuMemcpy", Copies, 0, 1, 2},
    {"cuMemcpyAsync", Copies, 0, 1, 2},
    {"cuMemcpyHtoD*", Copies, 0, 1, 2, {}, 0, false, false, 1},
    {"cuMemcpyDtoH*", Copies, 0, 1, 2, {}, 0, false, false, 2},
    {"cuMemcpyDtoD*", Copies, 0, 1, 2, {}, 0, false, false, 3},
    {"cudaMemcpy3D", CopiesVolume},
    {"cudaMemcpy3DAsync", CopiesVolume},
    {"make_cudaPitchedPtr", Wraps},
    {"cudaMemcpyToSymbol*", CopiesToSymbol, 0, 1, 2, {}, 4},
    {"cudaMemcpyFromSymbol*", CopiesFromSymbol, 0, 1, 2, {}, 4},
    {"cudaGraphAddMemcpyNodeToSymbol", CopiesToSymbol, 4, 5, 6},
    {"cudaGraphMemcpyNodeSetParamsToSymbol", CopiesToSymbol, 1, 2, 3},
    {"cudaGraphExecMemcpyNodeSetParamsToSymbol", CopiesToSymbol, 2, 3, 4},
    {"memset", Fills, 0, 1, 2},
    // Timers keep these in objects of which the rest should stay known.
    {"gettimeofday", Fills, 0, NoArgument, NoArgument},
    {"clock_gettime", Fills, 1, NoArgument, NoArgument},
    {"cudaMemset", Fills, 0, 1, 2},
    {"cudaMemsetAsync", Fills, 0, 1, 2},
    {"cudaMemset2D*", Fills, 0, 2, 3, {}, 0, true},
    {"cudaGetSymbolAddress", MapsAddress, 0, 1},
    {"cudaHostGetDevicePointer", MapsAddress, 0, 1},
    {"cuMemHostGetDevicePointer", MapsAddress, 0, 1},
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
    {.Pattern = "cudaLaunchCooperativeKernel",
     .Does = LaunchesWithArray,
     .Second = 3,
     .IsCooperative = true},
    // Their attributes may make them cooperative.
    {"cudaLaunchKernelExC", LaunchesWithArray, 1, 2, 0, {}, 0, false, true},
    {"cudaLaunchKernelEx", LaunchesWithArguments, 1, 0, 0, {}, 0, false, true},
    {"cudaFuncSetAttribute", ConfiguresKernel, 0},
    {"cuFuncSetAttribute", ConfiguresKernel, 0},
    {"cuKernelSetAttribute", ConfiguresKernel, 2},
    {"cudaKernelSetAttributeForDevice", ConfiguresKernel, 0},
    {"cooperative_groups::grid_group::sync", SynchronisesGrid},
    {"cooperative_groups::grid_group::is_valid", TestsGrid},

    {"cufftXtSetCallback", SetsCallback, 1},
    {"cudaHostRegister", Registers, 0},
    {"cuMemHostRegister", Registers, 0},
    {"cudaPointerGetAttributes", Classifies, 1},
    {"cuPointerGetAttribute", Classifies, 2},
    {"cuPointerGetAttributes", Classifies, 3},
    {"cudaHostUnregister", None},
    {"cudaMemPrefetchAsync*", None},
    {"cudaMemAdvise*", None},
    {"printf", None},
    {"fprintf", None},

    {"__half*", TouchesNumber},
    {"__nv_bfloat16*", TouchesNumber},
    {"__nv_fp8*", TouchesNumber},
    {"memcmp", Touches},
    {"fread", Touches},
    {"fwrite", Touches},
    {"qsort", Touches},
    {"strlen", Touches},
    {"strcpy", Touches},
    {"__ldg", Touches},
    {"std::accumulate", Touches},
    {"std::copy*", Touches},
    {"std::count*", Touches},
    {"std::equal", Touches},
    {"std::fill*", Touches},
    {"std::find*", Touches},
    {"std::generate*", Touches},
    {"std::inner_product", Touches},
    {"std::iota", Touches},
    {"std::max_element", Touches},
    {"std::min_element", Touches},
    {"std::partial_sum", Touches},
    {"std::reduce", Touches},
    {"std::reverse", Touches},
    {"std::sort", Touches},
    {"std::stable_sort", Touches},
    {"std::transform", Touches},
    {"thrust::copy*", Touches},
    {"thrust::count*", Touches},
    {"thrust::exclusive_scan*", Touches},
    {"thrust::fill*", Touches},
    {"thrust::inclusive_scan*", Touches},
    {"thrust::max_element", Touches},
    {"thrust::min_element", Touches},
    {"thrust::reduce*", Touches},
    {"thrust::sequence", Touches},
    {"thrust::sort*", Touches},
    {"thrust::transform", Touches},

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
    {"thrust::device_pointer_cast", Wraps},
    {"thrust::raw_pointer_cast", UnwrapsAny},
    {"thrust::pointer::get", Unwraps},
    {"thrust::device_ptr::get", Unwraps},
    {"thrust::reference::operator&", Unwraps},

    {"std::vector::vector", ContainerAssign, 0, 0, 0, Memory::HostHeap},
    {"std::vector::operator=", ContainerAssign, 0, 0, 0, Memory::HostHeap},
    {"std::vector::push_back", ContainerAppend},
    {"std::vector::emplace_back", ContainerAppend},
    {"std::vector::operator[]", ContainerElement, 0, 0, 0, Memory::HostHeap},
    {"std::vector::at", ContainerElement, 0, 0, 0, Memory::HostHeap},
    {"std::vector::back", ContainerAnyElement},
    {"std::vector::front", ContainerData},
    {"std::vector::data", ContainerData, 0, 0, 0, Memory::HostHeap},
    {"std::vector::begin", ContainerData, 0, 0, 0, Memory::HostHeap},
    {"std::vector::size", ContainerSize, 0, 0, 0, Memory::HostHeap},
    {"std::vector::~", None},
    {"std::vector::reserve", None},
    {"std::vector::resize", ContainerResize},
    {"std::vector::end", ContainerAnyElement},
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
    {"thrust::detail::vector_base::size", ContainerSize},
    {"thrust::detail::vector_base::*", ContainerOther},

    // The stand-ins of OwnFunctions.h.
    {"culint.returns.device", ReturnsMemory, 0, 0, 0, Memory::Device},
    {"culint.returns.managed", ReturnsMemory, 0, 0, 0, Memory::Managed},
    {"culint.returns.pinned", ReturnsMemory, 0, 0, 0, Memory::Pinned},
    {"culint.returns.host", ReturnsMemory, 0, 0, 0, Memory::HostHeap},
    {"culint.allocates.device", Allocates, 0, 0, 1, Memory::Device},
    {"culint.allocates.managed", Allocates, 0, 0, 1, Memory::Managed},
    {"culint.allocates.pinned", Allocates, 0, 0, 1, Memory::Pinned},
    {"culint.allocates.host", Allocates, 0, 0, 1, Memory::HostHeap},
    {"culint.frees.device", Frees, 0, 0, 0, Memory::Device},
    {"culint.frees.managed", Frees, 0, 0, 0, Memory::Device},
    {"culint.frees.pinned", Frees, 0, 0, 0, Memory::Pinned},
    {"culint.frees.host", Frees, 0, 0, 0, Memory::HostHeap},
    {"culint.launches", LaunchesWithArray, 0, 3, 0, {}, 0, false, true},
    {"culint.checks", None},
};

/// Small wrappers, whose code says it better than a model would.
constexpr StringLiteral Transparent[] = {"std::unique_ptr::*",
                                         "std::__uniq_ptr_*",
                                         "std::make_unique",
                                         "std::default_delete::*",
                                         "std::shared_ptr::*",
                                         "std::__shared_ptr*",
                                         "std::__shared_count::*",
                                         "std::_Sp_*",
                                         "std::make_shared",
                                         "std::allocate_shared",
                                         "std::__allocate_guarded",
                                         "std::__allocated_ptr::*",
                                         "std::allocator_traits::allocate",
                                         "std::allocator::allocate",
                                         "std::__new_allocator::allocate",
                                         "__gnu_cxx::new_allocator::allocate",
                                         "__gnu_cxx::__aligned_buffer::*",
                                         "std::swap",
                                         "std::exchange",
                                         "std::array::*",
                                         "__gnu_cxx::__normal_iterator::*",
                                         "__gnu_cxx::operator*",
                                         "cooperative_groups::sync"};

constexpr StringLiteral DeviceBuiltins[] = {
    "threadIdx",       "blockIdx",         "blockDim",
    "gridDim",         "warpSize",         "__syncthreads*",
    "__syncwarp",      "__threadfence*",   "__shfl*",
    "__ballot*",       "__any_sync",       "__all_sync",
    "__uni_sync",      "__match_any_sync", "__match_all_sync",
    "__activemask",    "__reduce_*",       "__ldg",
    "__ldcs",          "__ldca",           "__ldcg",
    "__ldlu",          "__ldcv",           "__stwb",
    "__stwt",          "__stcs",           "__stcg",
    "__popc*",         "__clz*",           "__ffs*",
    "__brev*",         "__mul24",          "__umul24",
    "__mulhi",         "__umulhi",         "__fdividef",
    "__saturatef",     "__fmaf_r*",        "__fadd_r*",
    "__fmul_r*",       "__float_as_*",     "__int_as_float",
    "__uint_as_float", "__float2int_*",    "__byte_perm",
    "__dp4a",          "__nanosleep",      "__trap",
    "clock64",         "tex1D*",           "tex2D*",
    "tex3D*",          "atomicAdd*",       "atomicSub*",
    "atomicExch*",     "atomicMin*",       "atomicMax*",
    "atomicInc*",      "atomicDec*",       "atomicCAS*",
    "atomicAnd*",      "atomicOr*",        "atomicXor*"};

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

const KnownFunction *search(StringRef LibraryName) {
  LibraryName = plainName(LibraryName);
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

bool isTransparent(StringRef LibraryName) {
  return matchesAny(Transparent, LibraryName);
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

bool isHostOnly(StringRef LibraryName) {
  static constexpr StringLiteral C[] = {
      "rand",    "rand_r",  "srand",   "random",   "drand48",     "lrand48",
      "calloc",  "realloc", "exit",    "abort",    "getenv",      "qsort",
      "bsearch", "atoi",    "atol",    "atof",     "strto*",      "strlen",
      "strcmp",  "strncmp", "strcpy",  "strncpy",  "strcat",      "strchr",
      "strstr",  "memcmp",  "memmove", "time",     "puts",        "putchar",
      "fputs",   "fprintf", "sprintf", "snprintf", "sscanf",      "fopen",
      "fclose",  "fread",   "fwrite",  "fflush",   "toupper",     "tolower",
      "isalpha", "isdigit", "isspace", "usleep",   "gettimeofday"};
  static constexpr StringLiteral Standard[] = {
      "min",           "max",         "minmax*",     "clamp",         "swap",
      "exchange",      "get",         "make_*",      "to_string",     "sort",
      "stable_sort",   "nth_element", "min_element", "max_element",   "find*",
      "count*",        "copy",        "copy_*",      "fill*",         "reverse",
      "rotate",        "transform",   "for_each",    "accumulate",    "iota",
      "inner_product", "lower_bound", "upper_bound", "binary_search", "gcd",
      "lcm",           "operator<<"};
  if (!LibraryName.consume_front("std::"))
    return matchesAny(C, LibraryName);
  if (LibraryName.contains("::"))
    return !LibraryName.starts_with("initializer_list::");
  return matchesAny(Standard, LibraryName);
}

bool setsDeviceLimit(StringRef LibraryName) {
  return LibraryName == "cudaDeviceSetLimit" ||
         LibraryName == "cudaThreadSetLimit" || LibraryName == "cuCtxSetLimit";
}

bool readsDeviceAttribute(StringRef LibraryName) {
  return LibraryName == "cudaDeviceGetAttribute" ||
         LibraryName == "cuDeviceGetAttribute";
}

bool copiesWithDevice(StringRef LibraryName) {
  return matchesAny({"cudaMemcpy*", "cuMemcpy*"}, LibraryName);
}

bool isMapMember(StringRef LibraryName) {
  return matchesAny({"std::map::*", "std::unordered_map::*"}, LibraryName);
}

StatusRole statusRoleOf(StringRef LibraryName) {
  if (LibraryName == "cudaGetLastError")
    return StatusRole::Takes;
  if (LibraryName == "cudaPeekAtLastError")
    return StatusRole::Peeks;
  if (matchesAny({"cudaLaunchKernel*", "cudaLaunchCooperativeKernel*"},
                 LibraryName))
    return StatusRole::RuntimeLaunch;
  return matchesAny({"cuLaunchKernel*", "cuLaunchCooperativeKernel*"},
                    LibraryName)
             ? StatusRole::DriverLaunch
             : StatusRole::None;
}

bool isOfDeviceRuntime(StringRef LibraryName) {
  static constexpr StringLiteral Names[] = {
      "DeviceGetAttribute",
      "DeviceGetCacheConfig",
      "DeviceGetLimit",
      "DeviceGetSharedMemConfig",
      "EventCreateWithFlags",
      "EventDestroy",
      "EventRecord",
      "EventRecordWithFlags",
      "Free",
      "FuncGetAttributes",
      "GetDevice",
      "GetDeviceCount",
      "GetErrorName",
      "GetErrorString",
      "GetLastError",
      "GetParameterBuffer",
      "GetParameterBufferV2",
      "LaunchDevice",
      "LaunchDeviceV2",
      "Malloc",
      "Memcpy2DAsync",
      "Memcpy3DAsync",
      "MemcpyAsync",
      "Memset2DAsync",
      "Memset3DAsync",
      "MemsetAsync",
      "OccupancyMaxActiveBlocksPerMultiprocessor",
      "OccupancyMaxActiveBlocksPerMultiprocessorWithFlags",
      "PeekAtLastError",
      "RuntimeGetVersion",
      "StreamCreateWithFlags",
      "StreamDestroy",
      "StreamWaitEvent"};
  LibraryName.consume_back("_ptsz");
  return LibraryName.consume_front("cuda") &&
         llvm::is_contained(Names, LibraryName);
}

bool hasDeviceStub(StringRef LibraryName) {
  return LibraryName.starts_with(
             "cudaOccupancyMaxActiveBlocksPerMultiprocessor") ||
         llvm::is_contained<StringRef>({"cudaMalloc", "cudaFuncGetAttributes",
                                        "cudaDeviceGetAttribute",
                                        "cudaGetDevice"},
                                       LibraryName);
}

} // namespace culint
