#ifndef CULINT_DRIVER_FIXPROJECT_H
#define CULINT_DRIVER_FIXPROJECT_H

#include "Driver/Driver.h"
#include "Fixes/Rewrite.h"

namespace culint {

struct FixedProject {
  /// Sorted by file. Nothing has been written.
  std::vector<Rewrite> Files;
  /// The findings whose fixes those hold.
  std::vector<Finding> Fixed;
  /// What a check finds once they are written.
  CheckResult Left;
};

struct FixOptions {
  bool TakesUnsafe = false;
  /// Leaves out, with a note, the fixes to files that cannot be written.
  bool WillWrite = false;
};

/// Checks the project with these contents in place of its files'.
using Recheck =
    function_ref<Expected<CheckResult>(const StringMap<std::string> &)>;

/// Makes the fixes of \p Found in memory, and checks again, for as long as that
/// brings more: one fix may stand in another's way, or uncover a fault.
Expected<FixedProject> fixProject(CheckResult Found, FixOptions Options,
                                  Recheck CheckWith);

} // namespace culint

#endif
