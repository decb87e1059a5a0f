#ifndef CULINT_SETTINGS_PATHPATTERN_H
#define CULINT_SETTINGS_PATHPATTERN_H

#include "Support/LLVM.h"

#include <string>
#include <vector>

namespace culint {

/// A line of a `.gitignore` in \p Folder. GlobPattern's `*` would cross
/// folders.
class PathPattern {
public:
  PathPattern(StringRef Pattern, StringRef Folder);

  /// Whether it names the resolved \p Path, or a folder above it.
  bool matches(StringRef Path) const;

private:
  /// As far as there is no wildcard, resolved.
  std::string Base;
  std::vector<std::string> Rest;
};

} // namespace culint

#endif
