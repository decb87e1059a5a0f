#ifndef CULINT_HOST_CHUNKLOOPS_H
#define CULINT_HOST_CHUNKLOOPS_H

#include "Exec/Machine.h"
#include "Replay/Replay.h"

namespace culint {

/// \p Path with `n == 512`, if \p Route is in the first iteration of a loop of
/// the host's such as `for (i = 0; i < n; i += 256)`. Code that takes a size in
/// chunks surely expects two of them.
std::optional<PathCondition> withTwoChunks(Machine &M, PathCondition Path,
                                           ArrayRef<RoutePoint> Route);

} // namespace culint

#endif
