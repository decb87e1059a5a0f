// What becomes of fixed files: they are written, or shown as a diff.

#ifndef CULINT_FIXES_REWRITE_H
#define CULINT_FIXES_REWRITE_H

#include "Support/Name.h"

#include <string>

namespace culint {

struct Rewrite {
  /// With no symbolic link in it, so that links go on leading to it.
  Name File;
  std::string Before, After;
};

/// Why \p File cannot be replaced, if it cannot.
Error checkReplaceable(Name File);

/// Replaces each file in one step, and keeps its owner and permissions. Writes
/// none if any no longer holds its Before, or cannot be written.
Error writeRewrites(ArrayRef<Rewrite> All);

/// A unified diff, for `git apply` or `patch -p1` in \p Folder.
void writeDiff(raw_ostream &OS, const Rewrite &R, StringRef Folder);

} // namespace culint

#endif
