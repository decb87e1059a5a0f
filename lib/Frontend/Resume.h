// A parse that stops after a file's leading #includes, and goes on with another
// text of that file. A process that forks there parses each new text without
// reading those headers again, and gets the facts of a parse from the start.

#ifndef CULINT_FRONTEND_RESUME_H
#define CULINT_FRONTEND_RESUME_H

#include "Frontend/Dialect.h"
#include "Frontend/Frontend.h"

namespace culint {

struct ResumedView {
  UnitFacts Facts;
  /// As in ParsedView.
  bool DependsOnSide = false, LooksOld = false;
};

/// Makes a text the one that the parse goes on with, unless it differs in what
/// has been read, or has grown too much.
using TextSwitch = function_ref<bool(std::string)>;

/// Parses a view of \p U, with \p Text as that of \p File. Calls \p OnPause at
/// most once.
ResumedView parseWithPause(const Unit &U, const ViewSpec &Spec,
                           const FileSystem &Disk, FileLog &Log, StringRef File,
                           std::string Text,
                           function_ref<void(TextSwitch)> OnPause);

} // namespace culint

#endif
