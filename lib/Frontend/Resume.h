// A parse that can pause in a file, and go on with another text of it. A
// process that forks there parses each new text without reading again what came
// before, and gets the facts of a parse from the start.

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

/// A place to pause: after the file's leading #includes, or between two of its
/// declarations.
struct Stop {
  /// How much of the text has been looked at.
  size_t Offset = 0;
  /// Makes a text the one that the parse goes on with, unless it differs in
  /// that part, or has grown too much.
  function_ref<bool(std::string)> SwitchTo;
  /// Instantiates now what would wait for the end of the unit. If some of that
  /// needs code that is still to come, it returns false, and the parse is
  /// spoilt.
  function_ref<bool()> WorkAhead;
};

/// Parses a view of \p U, with \p Text as that of \p File. The offsets that
/// \p OnStop gets only grow.
ResumedView parseWithStops(const Unit &U, const ViewSpec &Spec,
                           const FileSystem &Disk, FileLog &Log, StringRef File,
                           std::string Text,
                           function_ref<void(const Stop &)> OnStop);

} // namespace culint

#endif
