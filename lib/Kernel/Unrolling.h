// The events of a summary in the order in which a block runs them.
//
// Of each loop there are the first iterations and, if its end is known, the
// last. Two in a row are enough to show what one leaves to the next.

#ifndef CULINT_KERNEL_UNROLLING_H
#define CULINT_KERNEL_UNROLLING_H

#include "Kernel/LaneEvaluator.h"

#include <vector>

namespace culint {

/// An event in one iteration of each loop around it.
///
/// A LoopBegin stands for iterations that are left out, and that may have
/// barriers.
struct Occurrence {
  const ThreadEvent *Event = nullptr;
  const Iteration *In = nullptr;
  /// A barrier in, or the LoopEnd of, one more iteration of a loop whose end is
  /// not known. What came before is unordered only if the loop ends short of
  /// it.
  bool IsPastEnd = false;
};

struct Unrolled {
  std::vector<Occurrence> All;
  /// No iteration has been left out.
  bool IsWhole = true;
  /// Events have been left out as well, since they were too many.
  bool IsCutShort = false;
};

/// Of the events that are \p Wanted, and that some thread may come to.
Unrolled unroll(LaneEvaluator &Block,
                function_ref<bool(const ThreadEvent &)> Wanted);

} // namespace culint

#endif
