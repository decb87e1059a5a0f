#ifndef CULINT_DRIVER_ATTACHFIXES_H
#define CULINT_DRIVER_ATTACHFIXES_H

#include "Driver/Gather.h"

namespace culint {

/// The files of a run, as it has seen them.
struct AnalysedFiles {
  const FileSystem &Disk;
  Cache &Entries;
  std::chrono::system_clock::time_point Since;
  /// The facts of some units, under other options.
  function_ref<std::vector<SharedFacts>(const Project &, const CheckOptions &)>
      Gather;
};

/// Turns the RequestedFix of each of \p Into's findings into its AutoFix, if
/// the source allows. It costs nothing unless there is one.
void attachFixes(const Project &P, const CheckOptions &Options,
                 const AnalysedFiles &Files, CheckResult &Into);

} // namespace culint

#endif
