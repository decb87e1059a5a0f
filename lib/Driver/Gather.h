#ifndef CULINT_DRIVER_GATHER_H
#define CULINT_DRIVER_GATHER_H

#include "Driver/Cache.h"
#include "Driver/Driver.h"
#include "Facts/Facts.h"

namespace culint {

using SharedFacts = std::shared_ptr<const UnitFacts>;

/// The facts of each of \p P's units: from \p Entries, or else from a worker.
/// Null for a unit of another shard.
std::vector<SharedFacts> gatherFacts(const Project &P,
                                     const CheckOptions &Options,
                                     Cache &Entries, const FileSystem &Disk,
                                     Costs &Spent);

} // namespace culint

#endif
