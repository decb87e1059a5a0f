// What library names mean to the parser and the linker. What a function does
// when it runs is in its model; see Model.h.

#ifndef CULINT_MODELS_LIBRARYNAMES_H
#define CULINT_MODELS_LIBRARYNAMES_H

#include "Support/Name.h"

#include <cstdint>

#include "llvm/ADT/StringExtras.h"

namespace culint {

/// The key of the plain `operator new`, which a program may replace.
inline constexpr StringLiteral OperatorNewKey = "_Znwm";

/// Whether \p Identifier is a variable or function that only device code has.
bool isDeviceBuiltin(StringRef Identifier);

/// Whether \p Identifier is `__global__` or another of CUDA's qualifiers.
bool isCudaQualifier(StringRef Identifier);

/// Whether \p Identifier is API that old code uses and newer toolkits lack.
bool isRemovedApi(StringRef Identifier);

/// Whether a call of \p LibraryName may launch kernels of the library's own.
bool isDeviceAlgorithm(StringRef LibraryName);

/// Whether \p LibraryName hands the functions that it is given to Python.
bool bindsEntryPoints(StringRef LibraryName);

/// Whether a call of \p LibraryName may launch any kernel.
bool mayLaunch(StringRef LibraryName);

/// Whether a device algorithm's call is certain to, given the type of one of
/// its arguments.
bool selectsDevice(StringRef LibraryName, StringRef ArgumentType);

/// Whether \p LibraryName is certain to have no device code, unless it is
/// annotated or `constexpr`. nvcc supplies many a function that has no mark.
bool isHostOnly(StringRef LibraryName);

/// Whether \p LibraryName sets the limit that its first argument names.
bool setsDeviceLimit(StringRef LibraryName);

/// Whether \p LibraryName is one of CUDA's functions that copy memory.
bool copiesWithDevice(StringRef LibraryName);

/// Whether the headers have renamed it for per-thread default streams.
bool isPerThreadVariant(StringRef LibraryName);

/// Whether the compiler's \p Flag turns per-thread default streams on.
bool selectsPerThreadStreams(StringRef Flag);

/// What a function has to do with the status of a launch.
enum class StatusRole : uint8_t {
  None,
  /// Launches, returns the status, and leaves it as the last error too.
  RuntimeLaunch,
  /// Launches, and only returns the status.
  DriverLaunch,
  /// Returns the last error, and keeps or clears it.
  Peeks,
  Takes,
};

StatusRole statusRoleOf(StringRef LibraryName);

/// Whether a call of it in device code needs libcudadevrt.
bool isOfDeviceRuntime(StringRef LibraryName);
/// Whether, without `-rdc`, the toolkit gives it a stub that only returns an
/// error. That lets code for both sides link.
bool hasDeviceStub(StringRef LibraryName);

/// Whether a program that calls it may need files beside its sources.
inline bool opensFile(StringRef LibraryName) {
  return llvm::is_contained({"fopen", "fopen64", "open"}, LibraryName) ||
         LibraryName.starts_with("std::basic_ifstream") ||
         LibraryName.starts_with("std::basic_fstream");
}

/// The toolkit's library that has this function, as `-l` takes it; empty for
/// none.
inline StringRef toolkitLibraryOf(StringRef LibraryName) {
  for (StringRef Each : {"cublasLt", "cublas", "cufft", "curand", "cusparse",
                         "cusolver", "cudnn", "nccl", "nvrtc"})
    if (StringRef Rest = LibraryName; Rest.consume_front(Each) &&
                                      !Rest.empty() &&
                                      llvm::isUpper(Rest.front()))
      return Each;
  return "";
}

} // namespace culint

#endif
