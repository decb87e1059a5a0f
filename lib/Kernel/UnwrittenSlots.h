// A sum over shared memory that takes in a slot which no thread has written, as
// when the threads past the end of the input return before they store their
// zero.

#ifndef CULINT_KERNEL_UNWRITTENSLOTS_H
#define CULINT_KERNEL_UNWRITTENSLOTS_H

#include "Kernel/Conflicts.h"
#include "Kernel/ThreadQuery.h"

namespace culint {

struct UnwrittenSlot {
  /// Its one thread is the reader.
  LaunchWitness Witness;
  /// The write that the slot's own thread skips; null if no thread has that
  /// slot.
  const ThreadEvent *Skipped = nullptr;
};

/// At most one for each array.
std::vector<UnwrittenSlot> findUnwrittenSlots(LaneEvaluator &Block,
                                              const ConflictPolicy &Policy);

} // namespace culint

#endif
