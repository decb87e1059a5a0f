// Which inputs may be blamed for a fault that depends on sizes.
//
// The program's own values come first. Other inputs count only if the code
// means to handle them: either round sizes fail too, or a division that rounds
// up shows that odd ones were expected. Anything else is a precondition that
// the code's callers have to keep.

#ifndef CULINT_KERNEL_INPUTSEARCH_H
#define CULINT_KERNEL_INPUTSEARCH_H

#include "Symbolic/Search.h"

namespace culint {

struct SizeFault {
  PathCondition Path = nullptr;
  /// Holds if there is one.
  const Term *Holds = nullptr;
  /// The place that is used, and the size that it is held against.
  const Term *Offset = nullptr, *Extent = nullptr;
  /// The blocks along each axis of the launch, if it is in one.
  SmallVector<const Term *, 3> Grid;
  /// Unless null, the code shows that this size need be no multiple of that.
  const Term *OddSize = nullptr, *OddShare = nullptr;
  /// It counts only with the program's own values.
  bool NeedsOwnValues = false;
};

struct FoundInputs {
  enum class Kind : uint8_t { Safe, Unknown, OwnValues, AnySizes, SomeInputs };

  bool isFaulty() const { return K >= Kind::OwnValues; }

  Kind K = Kind::Safe;
  Cause Why;
  /// The inputs, coordinates and iterations of the least witness.
  Box Values;
  /// Those of its inputs that bear on the fault.
  Box Deciding;
  /// The value of the one datum that its address comes from, if there is one.
  std::optional<Wide> Datum;
};

FoundInputs findInputs(PathSolver &Solver, const SizeFault &Fault);

/// Whether \p Holds may be a test of a size that is known, against one that is
/// not: `bytes <= limit()`, or `fits(bytes)`.
bool mayTestSize(const Term *Holds);
/// Whether \p T has \p Input in it, or the result of code that was given it.
bool dependsOn(const Term *T, const Term *Input);

} // namespace culint

#endif
