// Which of the operations that an index comes of may be the first to wrap.

#ifndef CULINT_RULES_WRAPS_H
#define CULINT_RULES_WRAPS_H

#include "Exec/Derivation.h"
#include "Symbolic/TermPool.h"

namespace culint {

/// A 32-bit expression whose value may be too large. Operands that wrap do no
/// harm if the whole fits, so it is judged as one.
struct NarrowExpression {
  /// The operation that gives its value.
  const Derivation &top() const { return *Parts.front(); }
  bool isNarrowing() const { return top().is(Derivation::Kind::Narrowing); }
  /// The operations from top() down to the one that is to blame: the product
  /// that the largest operands lead to, or else the outermost that is no
  /// conversion.
  SmallVector<const Derivation *, 4>
  wayToCause(function_ref<Wide(const Term *)> ValueOf) const;

  SmallVector<const Derivation *, 4> Parts;
  /// The code converts it to 64 bits, and so means it to be large.
  bool IsWidened = false;
  /// It is a part of the address, and not only of a guard or the launch.
  bool IsInAddress = false;
};

/// Adds the expressions in \p Root that \p Into lacks, each before its
/// operands'.
void findNarrowExpressions(const Derivation *Root, bool IsInAddress,
                           llvm::SmallVectorImpl<NarrowExpression> &Into);

} // namespace culint

#endif
