#ifndef CULINT_DRIVER_GIT_H
#define CULINT_DRIVER_GIT_H

#include "Support/LLVM.h"

#include <string>

namespace culint {

/// What git prints for \p Arguments in the repository at \p Top, or in none if
/// that is empty. A status above \p WorstStatus is an error, in git's words.
///
/// A repository's configuration can name programs, and none may run. This turns
/// off those that reading its index and objects would start. Callers must never
/// have git read the working tree, which runs filters.
Expected<std::string> runGit(StringRef Top, ArrayRef<StringRef> Arguments,
                             int WorstStatus = 0);

/// A file that lasts as long as this does.
class ScratchFile {
public:
  ScratchFile();
  ~ScratchFile();
  ScratchFile(const ScratchFile &) = delete;
  ScratchFile &operator=(const ScratchFile &) = delete;

  /// If it could not be made, the first use of it fails.
  SmallString<128> Path;
};

} // namespace culint

#endif
