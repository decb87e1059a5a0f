#ifndef CULINT_SUPPORT_FILES_H
#define CULINT_SUPPORT_FILES_H

#include "Support/LLVM.h"

#include <string>

namespace culint {

/// The text of \p Path ("-" is standard input) without a byte-order mark.
/// \p What says in an error what the file was wanted as.
Expected<std::string> readTextFile(StringRef Path, StringRef What);

/// Replaces \p Path ("-" is standard output) with what \p Write writes. A
/// plain file is never left half written.
Error writeFile(StringRef Path, function_ref<void(raw_ostream &)> Write);

/// The error that writeFile would most likely give, without touching \p Path.
Error checkWritable(StringRef Path);

/// Reports a failed write, which LLVM would otherwise make fatal at exit.
Error flushStandardOutput();

std::string currentDirectory();

/// \p Path as seen from \p Directory, with symbolic links resolved as far as
/// it exists, so that one file has one name.
std::string resolvePath(StringRef Directory, const Twine &Path);

/// Whether \p Path is \p Directory or lies below it.
bool isUnder(StringRef Path, StringRef Directory);

/// \p Path from \p Directory if it lies below it, and otherwise as it is.
StringRef relativePath(StringRef Path, StringRef Directory);

/// \p Path as the user should see it: relative if it is under the current
/// directory.
std::string displayPath(StringRef Path);

} // namespace culint

#endif
