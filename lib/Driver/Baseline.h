// The findings that a project has accepted for now, and how a finding is known
// again after edits.

#ifndef CULINT_DRIVER_BASELINE_H
#define CULINT_DRIVER_BASELINE_H

#include "Driver/Sources.h"
#include "Rules/Rule.h"

namespace culint {

/// What stays of a finding when lines move and the checkout is elsewhere. The
/// message does not: it has paths, and may be reworded.
struct BaselineEntry {
  std::string RuleId;
  /// From the project's top folder.
  std::string Path;
  /// Its line, without indentation or a comment at the end.
  std::string Code;
  /// Hashes of the function's first line and of the lines on either side, which
  /// tell equal lines apart.
  std::string Heading, Neighbours;

  static BaselineEntry of(const Finding &F, StringRef Root, Sources &Files);
};

/// Gives each of \p Findings, which are sorted, its fingerprint.
void setFingerprints(llvm::MutableArrayRef<Finding> Findings, StringRef Root,
                     Sources &Files);

Expected<std::vector<BaselineEntry>> readBaseline(StringRef Path);
Error writeBaseline(StringRef Path, ArrayRef<BaselineEntry> Entries);

/// Which of \p Found are in \p Accepted. Each entry there stands for one
/// finding, and is taken out once it has.
std::vector<bool> matchBaseline(ArrayRef<BaselineEntry> Found,
                                std::vector<BaselineEntry> &Accepted,
                                StringRef Root);

} // namespace culint

#endif
