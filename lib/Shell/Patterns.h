// The shell's patterns for the names of files, such as `src/*.cu`.

#ifndef CULINT_SHELL_PATTERNS_H
#define CULINT_SHELL_PATTERNS_H

#include "Support/LLVM.h"

#include <string>
#include <vector>

namespace culint {

/// Whether the shell would expand \p Path to the names that match it.
inline bool isPattern(StringRef Path) {
  return Path.find_first_of("*?") != StringRef::npos;
}

/// \p Pattern as seen from \p Directory, whose own name, such as `solver
/// [old]`, stands for itself.
std::string resolvePattern(StringRef Directory, StringRef Pattern);

std::vector<std::string> filesMatching(const std::string &Pattern);

} // namespace culint

#endif
