// A reduction that halves its stride, in a block whose size is no power of two.
// With 96 threads the strides are 48, 24, 12, 6, 3 and 1, and the last step
// adds up two of three slots.

#ifndef CULINT_KERNEL_DROPPEDSLOTS_H
#define CULINT_KERNEL_DROPPEDSLOTS_H

#include "Kernel/KernelAnalysis.h"

namespace culint {

struct DroppedSlot {
  /// Its one thread makes the last write to the slot.
  LaunchWitness Witness;
  /// The read of the step that leaves it out.
  const ThreadEvent *Step = nullptr;
  /// How many slots that step has before it. This is the last of them.
  int64_t Slots = 0;
};

/// The first in any shared array; it has been replayed.
std::optional<DroppedSlot> findDroppedSlot(KernelAnalysis &Threads);

} // namespace culint

#endif
