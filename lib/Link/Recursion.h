// Which cycles of calls in device code may outgrow a thread's stack.

#ifndef CULINT_LINK_RECURSION_H
#define CULINT_LINK_RECURSION_H

#include "Link/DeviceCalls.h"
#include "Link/Ranges.h"

#include <map>

namespace culint {

/// In bytes, for each thread.
inline constexpr uint64_t DefaultStackSize = 1024;

/// Functions that may all call each other.
struct Cycle {
  /// One way round. The first call is one that needs a frame, and the last
  /// leads back to the function that makes it.
  std::vector<std::pair<const DeviceFunction *, const DeviceCall *>> Calls;
  /// The least that one time round takes.
  uint64_t FrameSize = 0;
};

class RecursionFinder {
public:
  /// Virtual calls are left out: an override that calls the same function on
  /// another object is most often no recursion.
  explicit RecursionFinder(const DeviceCallGraph &Graph);

  bool leadsToCycle(const DeviceFunction &F) const {
    return Leading.contains(&F);
  }

  /// The cycles that may not fit when \p Root is given \p Parameters.
  std::vector<const Cycle *> findOverflows(const DeviceFunction &Root,
                                           const Ranges &Parameters);

private:
  void addCycle(ArrayRef<const DeviceFunction *> Members);
  uint64_t stackNeeded(const DeviceFunction &F, const Ranges &Parameters,
                       uint64_t Used);

  std::deque<Cycle> Cycles;
  /// Not those that the compiler turns into a loop.
  DenseMap<const DeviceFunction *, const Cycle *> CycleOf;
  DenseSet<const DeviceFunction *> Leading;

  /// For one root: by function and parameters, nothing while it is running.
  std::map<std::pair<const DeviceFunction *, std::vector<uint64_t>>,
           std::optional<uint64_t>>
      Needs;
  DenseMap<const DeviceFunction *, unsigned> Running;
  llvm::SetVector<const Cycle *> Overflows;
};

} // namespace culint

#endif
