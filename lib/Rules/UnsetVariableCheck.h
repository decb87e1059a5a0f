#ifndef CULINT_RULES_UNSETVARIABLECHECK_H
#define CULINT_RULES_UNSETVARIABLECHECK_H

#include "Rules/ThreadCheck.h"

namespace culint {

/// What the code does with the value that the running instruction reads.
enum class Consumer : uint8_t { None, Other, Arithmetic, Update };
Consumer consumerOf(const Frame &F);

/// Whether a branch that a witness cannot settle may be there to skip what is
/// unset.
bool mayBeSkipped(PathCondition Path, bool AllowsData);

/// The part of `uninitialized-memory` that is on variables: a thread's own, and
/// the host's pointers.
class UnsetVariableCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

  void onUnsetRead(FlowPoint &At, const Value &Address) override;
  void onWalkEnd() override;

protected:
  /// For each access by device code.
  void noteCopy(FlowPoint &At, const MemoryUse &Used);
  /// \p By is given \p Pointer at \p Place.
  void checkPointer(FlowPoint &At, const Value &Pointer, Location Place,
                    Name By);

private:
  /// What an object has been copied into. A copy does not keep exactly which
  /// bytes are set.
  DenseSet<const Region *> Copies;
  /// Where each is first used.
  DenseMap<const Term *, Location> UnsetPointers;
  std::vector<std::pair<Location, Reporter>> FirstIterations;
};

} // namespace culint

#endif
