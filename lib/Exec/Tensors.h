// The free variables in the descriptor of a tensor that the code has not made.

#ifndef CULINT_EXEC_TENSORS_H
#define CULINT_EXEC_TENSORS_H

#include "Exec/Value.h"

namespace culint {

/// Says what the variable is that stands \p Offset bytes into \p Descriptor,
/// and gives its range.
Bounds describeTensorMember(const Region &Descriptor, Wide Offset,
                            FreeVariable &Is);

/// The code has asked for \p Size, so a tensor that has it as a dimension is
/// meant to.
inline void noteMeasured(const Value &Size) {
  if (Size.term() && Size.Number->is(Term::Kind::Variable))
    Size.Number->Variable->IsImplied = false;
}

} // namespace culint

#endif
