#ifndef CULINT_REPORT_FIXPREVIEW_H
#define CULINT_REPORT_FIXPREVIEW_H

#include "Report/SourceLines.h"
#include "Rules/Fix.h"

namespace culint {

/// Whole lines that a fix takes out of a file, and those that it puts there.
struct ChangedLines {
  Name File;
  /// The first that is removed, or the one that the added lines go before.
  uint32_t Line = 0;
  std::vector<std::string> Removed, Added;
};

/// In order of place. Empty if an edit's lines are no longer there.
std::vector<ChangedLines> previewFix(const Fix &AutoFix, SourceLines &Sources);

} // namespace culint

#endif
