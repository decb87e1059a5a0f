#ifndef CULINT_RULES_LIFETIMECHECK_H
#define CULINT_RULES_LIFETIMECHECK_H

#include "Exec/Contents.h"
#include "Rules/Check.h"

namespace culint {

/// A check of what is done with memory, or a handle, that may be gone.
class LifetimeCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

protected:
  using FreedReporter =
      std::function<Finding &(const Value &Option, const Step &FreedAt)>;

  /// Concludes the check of \p Pointer, if nothing that it may be has been
  /// freed.
  bool isPlainlyAlive(FlowPoint &At, const Value &Pointer);
  /// Has \p Report make a finding at \p Place if \p Pointer has been freed, and
  /// adds the notes on where that was made and freed.
  void checkAlive(FlowPoint &At, const Value &Pointer, Location Place,
                  const FreedReporter &Report);
};

/// "device memory", or "a handle".
StringRef describeResource(const Region &R);

} // namespace culint

#endif
