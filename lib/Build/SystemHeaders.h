#ifndef CULINT_BUILD_SYSTEMHEADERS_H
#define CULINT_BUILD_SYSTEMHEADERS_H

#include "Build/Invocation.h"

namespace culint {

/// Finds the standard library that a build's compiler would use, from where the
/// compiler is installed. It never runs it.
class SystemHeaderFinder {
public:
  /// What Clang must be told; nothing if it would take the same by itself.
  ArrayRef<std::string> flagsFor(const Invocation &I);

private:
  StringMap<std::vector<std::string>> ByCompiler;
};

} // namespace culint

#endif
