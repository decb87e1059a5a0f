// The project as it was at a commit, from git's objects. Nothing is checked
// out, and the units that have not changed come from the cache.

#ifndef CULINT_DRIVER_REVISION_H
#define CULINT_DRIVER_REVISION_H

#include "Driver/Driver.h"
#include "Git/Commit.h"
#include "Suppress/Identity.h"

namespace culint {

/// The causes of findings that \p Base has too, and that no comment suppresses
/// there. Those that a change of the build may have brought are left out, with
/// a note, where the build of that time cannot be read.
Expected<std::vector<Identity>> findingsAt(const Commit &Base,
                                           const Project &Built,
                                           CheckOptions Options,
                                           CheckResult &Today);

} // namespace culint

#endif
