#ifndef CULINT_DRIVER_GATHER_H
#define CULINT_DRIVER_GATHER_H

#include "Driver/Cache.h"
#include "Driver/Driver.h"
#include "Facts/Facts.h"

namespace culint {

struct GatheredUnit {
  /// Null for a unit of another shard.
  std::shared_ptr<const UnitFacts> Facts;
  /// Equal for equal facts.
  uint64_t Stamp = 0;
};

/// The facts of each of \p P's units: from \p Entries, or else from a worker.
std::vector<GatheredUnit> gatherFacts(const Project &P,
                                      const CheckOptions &Options,
                                      Cache &Entries, const FileSystem &Disk,
                                      Costs &Spent);

} // namespace culint

#endif
