#ifndef CULINT_FRONTEND_ARCHITECTURETESTS_H
#define CULINT_FRONTEND_ARCHITECTURETESTS_H

#include "Support/LLVM.h"

#include "llvm/ADT/StringMap.h"

namespace clang {
class FunctionDecl;
class SourceManager;
} // namespace clang

namespace culint {

/// Finds the `#if`s that go by the GPU's architecture. It reads the text, since
/// a precompiled header keeps no record of what it has skipped.
class ArchitectureTests {
public:
  explicit ArchitectureTests(const clang::SourceManager &Sources)
      : Sources(Sources) {}

  bool areIn(const clang::FunctionDecl &Definition);

private:
  /// Whether \p Macro is `__CUDA_ARCH__` or its like, or is defined under a
  /// test of that.
  bool isOfArchitecture(StringRef Macro);

  const clang::SourceManager &Sources;
  StringMap<bool> Known;
};

} // namespace culint

#endif
