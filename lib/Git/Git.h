#ifndef CULINT_GIT_GIT_H
#define CULINT_GIT_GIT_H

#include "Support/TemporaryFile.h"

#include <string>

namespace culint {

/// What git prints for \p Arguments in the repository at \p Top, or in none if
/// that is empty. A status above \p WorstStatus is an error, in git's words.
///
/// A repository's configuration can name programs, and none may run. This turns
/// off those that reading its index and objects would start. Callers must never
/// have git read the working tree, which runs filters.
Expected<std::string> runGit(StringRef Top, ArrayRef<StringRef> Arguments,
                             int WorstStatus = 0, StringRef Input = "");

/// A file with \p Text, which lasts as long as the result does.
Expected<std::unique_ptr<TemporaryFile>> scratchFile(StringRef Text = "");

} // namespace culint

#endif
