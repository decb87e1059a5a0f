// The search for a thread that leaves a loop with barriers a round before the
// others, which then read what it has left in shared memory.

#ifndef CULINT_KERNEL_STALESLOTS_H
#define CULINT_KERNEL_STALESLOTS_H

#include "Kernel/Guards.h"
#include "Kernel/ThreadQuery.h"

#include <vector>

namespace culint {

struct StaleSlot {
  /// Its first thread reads the slot. Its second wrote it in the round before.
  LaunchWitness Witness;
  /// The one between that write and that read.
  const ThreadEvent *Barrier = nullptr;
  /// The loop's test.
  const Assumption *Fork = nullptr;
};

std::vector<StaleSlot> findStaleSlots(LaneEvaluator &Block);

} // namespace culint

#endif
