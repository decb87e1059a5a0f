// The search for two threads of a block, of which one comes to a barrier and
// the other goes on to a later one. It is a solution for two renamed threads.

#ifndef CULINT_KERNEL_DIVERGENCE_H
#define CULINT_KERNEL_DIVERGENCE_H

#include "Kernel/ThreadQuery.h"

#include "llvm/ADT/DenseMap.h"

#include <map>
#include <vector>

namespace culint {

struct Divergence {
  /// Its first thread waits at the barrier, and its second at the later one.
  LaunchWitness Witness;
  /// The condition by which they part.
  const Assumption *Fork = nullptr;
  /// That does not depend on inputs or on data.
  bool IsCertain = false;
};

/// By the place of a condition: the searches that have ended in doubt. The
/// instances of a template mostly fare alike.
using FruitlessSearches = std::map<Location, unsigned>;

/// Adds to \p Doubts each barrier that threads may or may not part at. Unless
/// it \p MayChooseSizes, no size but the scenario's may part them.
std::vector<Divergence>
findDivergence(LaneEvaluator &Block, bool MayChooseSizes,
               FruitlessSearches &Fruitless,
               DenseMap<const ThreadEvent *, Cause> &Doubts);

} // namespace culint

#endif
