// Clang is not asked to parse OpenMP, and so drops its pragmas and OpenACC's.
// They are read from the text, which every precompiled header still has.

#ifndef CULINT_FRONTEND_OFFLOADPRAGMAS_H
#define CULINT_FRONTEND_OFFLOADPRAGMAS_H

#include "Support/LLVM.h"

#include <string>
#include <vector>

namespace culint {

/// What the pragmas before a statement say of the names in it.
struct RegionPragmas {
  /// It runs on the device, or sees the device's addresses for the host's.
  bool IsOffloaded = false;
  /// The variables of which it has copies of its own.
  std::vector<std::string> Private;
};

/// Of the statement that comes after \p Text.
RegionPragmas pragmasEnding(StringRef Text);

} // namespace culint

#endif
