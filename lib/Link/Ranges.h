// Bounds on the integers that one function passes to others. The value-flow
// analysis knows an integer exactly or not at all, and stops at recursion; the
// depth of a recursion needs only a bound, level after level.

#ifndef CULINT_LINK_RANGES_H
#define CULINT_LINK_RANGES_H

#include "Link/Module.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/InstrTypes.h"

namespace culint {

/// Each is 64 bits wide. A list that is too short leaves the rest unknown.
using Ranges = std::vector<llvm::ConstantRange>;

/// None unless \p I compares integers.
std::optional<llvm::CmpInst::Predicate> predicateOf(const Instruction &I);

/// The arguments of each call and launch that \p Function can come to when it
/// is given \p Parameters. What is read from memory is unknown.
DenseMap<const Instruction *, Ranges>
findArgumentRanges(Definition Function, Side On, const Ranges &Parameters);

} // namespace culint

#endif
