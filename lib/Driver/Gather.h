#ifndef CULINT_DRIVER_GATHER_H
#define CULINT_DRIVER_GATHER_H

#include "Cache/Cache.h"
#include "Driver/Driver.h"

namespace culint {

/// Still encoded, since a run that has been made before needs only their hash.
using SharedFacts = std::shared_ptr<const std::string>;

/// The facts of each of \p P's units: from \p Entries, or else from a worker.
/// Null for a unit of another shard.
std::vector<SharedFacts> gatherFacts(const Project &P,
                                     const CheckOptions &Options,
                                     Cache &Entries, const FileSystem &Disk,
                                     Costs &Spent);

/// Whether \p U, whose facts have been gathered, may read a file with one of
/// these stamps.
bool mayRead(const Unit &U, ArrayRef<uint64_t> Contents,
             const CheckOptions &Options, Cache &Entries);

} // namespace culint

#endif
