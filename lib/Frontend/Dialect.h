// How Clang is made to read what nvcc reads.
//
// Clang's CUDA mode overloads on execution space and drops calls that cross
// sides; nvcc does neither. So every function is forced to be host and device,
// and what the source says is kept as annotations for culint to judge.

#ifndef CULINT_FRONTEND_DIALECT_H
#define CULINT_FRONTEND_DIALECT_H

#include "Build/Project.h"
#include "Frontend/Precompiled.h"

#include <optional>

namespace culint {

/// How to parse a unit once.
struct ViewSpec {
  /// Sets `__CUDA_ARCH__`.
  std::optional<GpuArch> Arch;
  /// Declares the API that toolkits have dropped, and raises the language
  /// standard to what the toolkit's headers need.
  bool ForOldCode = false;
  bool SparesWork = true;
  Precompiled Prefix;
  /// Views of other architectures may follow, for lines that this one lacks.
  bool MayHaveSequels = true;
};

/// The annotation that `__device__` becomes is "culint:device", and so on.
inline constexpr StringLiteral AnnotationPrefix = "culint:";

/// The files that are included before a CUDA unit. They exist only in memory.
inline constexpr StringLiteral PreludePath = "/culint-builtin/prelude.h";
StringRef preludeText();

/// The compilers' own include folders. GCC's has what Clang's lacks: omp.h.
StringRef clangHeaders();
StringRef gccHeaders();

/// The command line for Clang's driver.
std::vector<std::string> clangArguments(const Unit &U, const ViewSpec &Spec);

} // namespace culint

#endif
