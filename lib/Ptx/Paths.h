// What holds on the paths through a statement's predicates and branches. Each
// answer is "no" where an instruction that the table lacks could change it.

#ifndef CULINT_PTX_PATHS_H
#define CULINT_PTX_PATHS_H

#include "Ptx/Code.h"

namespace culint::ptx {

/// An instruction that reads \p Operand before any could have written it.
const Instruction *findReadBeforeWrite(const Code &C, unsigned Operand);

/// An instruction that writes \p Operand, if a predicate or a branch lets the
/// statement end with nothing written to it.
const Instruction *findSkippedWrite(const Code &C, unsigned Operand);

/// An instruction that takes the carry that was set before the statement.
const Instruction *findCarryIn(const Code &C);

} // namespace culint::ptx

#endif
