#ifndef CULINT_BUILD_TOOLKIT_H
#define CULINT_BUILD_TOOLKIT_H

#include "Build/Invocation.h"

namespace culint {

/// Finds CUDA Toolkits by their headers. It never runs nvcc.
class ToolkitFinder {
public:
  /// \p CudaPath, if not empty, is used whatever the build says.
  explicit ToolkitFinder(StringRef CudaPath) : CudaPath(CudaPath.str()) {}

  struct Match {
    Toolkit Found;
    /// The build names a compiler that is not on this machine.
    bool IsStandIn = false;
  };
  Expected<Match> find(const Invocation &I);

  bool isOverridden() const { return !CudaPath.empty(); }

  /// A sentence for each time that find chose a stand-in.
  ArrayRef<std::string> notes() const { return Notes; }

  /// The toolkit whose headers are in \p IncludeDir; its version is 0 if none.
  Toolkit withHeadersIn(StringRef IncludeDir);

private:
  Toolkit under(StringRef Root);
  Toolkit ofCompiler(StringRef Program, StringRef Directory);

  std::string CudaPath;
  StringMap<Toolkit> ByIncludeDir;
  StringMap<Toolkit> ByRoot;
  StringMap<Toolkit> ByCompiler;
  std::vector<std::string> Notes;
};

/// The oldest architecture that \p Cuda compiles for.
unsigned oldestArch(const Toolkit &Cuda);

/// What the compiler compiles for when a command names no architecture.
unsigned defaultArch(const Toolkit &Cuda);

/// The architectures that \p I names, ascending.
std::vector<GpuArch> archsOf(const Invocation &I, const Toolkit &Cuda);

} // namespace culint

#endif
