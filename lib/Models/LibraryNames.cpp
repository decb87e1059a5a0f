#include "Models/LibraryNames.h"

#include "Models/Model.h"
#include "Models/NamePatterns.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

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

} // namespace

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

bool bindsEntryPoints(StringRef LibraryName) {
  static constexpr StringLiteral Binders[] = {
      "pybind11::module_::def", "pybind11::class_::def*",
      "nanobind::module_::def", "nanobind::class_::def*",
      "torch::Library::def",    "torch::Library::impl",
      "torch::class_::def*",    "c10::RegisterOperators::op"};
  return matchesAny(Binders, LibraryName);
}

bool mayLaunch(StringRef LibraryName) {
  return isDeviceAlgorithm(LibraryName) ||
         llvm::any_of(modelsOf(Name(LibraryName)), [](const Model *Each) {
           return Each->has(Primitive::Launch);
         });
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

bool copiesWithDevice(StringRef LibraryName) {
  return matchesAny({"cudaMemcpy*", "cuMemcpy*"}, LibraryName);
}

bool isPerThreadVariant(StringRef LibraryName) {
  return LibraryName.ends_with("_ptds") || LibraryName.ends_with("_ptsz");
}

bool selectsPerThreadStreams(StringRef Flag) {
  return Flag.split('=').first == "-DCUDA_API_PER_THREAD_DEFAULT_STREAM";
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
