#ifndef CULINT_BUILD_SCRIPTFINDER_H
#define CULINT_BUILD_SCRIPTFINDER_H

#include "Support/LLVM.h"

#include <string>

namespace culint {

/// Tells which of a build's programs are shell scripts, and looks at each once.
class ScriptFinder {
public:
  /// Where \p Program is; empty unless it is a shell script.
  std::string find(StringRef Program, StringRef Directory);
  /// \p Path is given to a shell, and so is one whatever its first line.
  void add(const std::string &Path) { Known[Path] = Path; }

private:
  StringMap<std::string> Known;
};

} // namespace culint

#endif
