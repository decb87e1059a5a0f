#ifndef CULINT_BUILD_HOSTCOMPILER_H
#define CULINT_BUILD_HOSTCOMPILER_H

#include "Build/Invocation.h"

namespace culint {

struct HostCompiler {
  /// What Clang must be told in order to use the same standard library, and the
  /// headers that an MPI wrapper adds; nothing if it would take them by itself.
  std::vector<std::string> Flags;
  /// Empty unless it is GCC.
  std::string GccVersion;
};

/// Knows a build's compiler by where it is installed. It never runs it.
class HostCompilerFinder {
public:
  const HostCompiler &find(const Invocation &I);

private:
  StringMap<HostCompiler> ByProgram;
};

} // namespace culint

#endif
