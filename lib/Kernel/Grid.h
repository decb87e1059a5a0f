// How a launch's grid comes from a size, and where a thread is along it.

#ifndef CULINT_KERNEL_GRID_H
#define CULINT_KERNEL_GRID_H

#include "Symbolic/PathCondition.h"

namespace culint {

/// A number of blocks, as a size divided by what one block takes.
struct Division {
  const Term *Size, *Share;
  bool RoundsUp;
};

/// Knows `(n + 255) / 256`, `(n - 1) / 256 + 1`, `n / 256 + (n % 256 != 0)` and
/// their like.
std::optional<Division> asDivision(TermPool &Terms, const Term *Blocks);

/// The element along one axis that an access is to, as `256 * blockIdx.x +
/// threadIdx.x`, and the bytes from one such element to the next.
struct AxisPosition {
  const Term *Index, *Stride;
};

/// Of \p Offset, if each \p Block has \p Share elements.
std::optional<AxisPosition> positionAlong(PathSolver &Solver,
                                          PathCondition Path,
                                          const Term *Offset, const Term *Block,
                                          const Term *Share);

/// Whether \p Path holds \p Size, rounded up, against another input that comes
/// with the caller's \p Pointer. That buffer is then padded.
bool showsPadding(PathCondition Path, const Term *Size, const Term &Pointer);

/// The inputs in \p T that have no usual value.
SmallVector<const Term *, 4> sizesIn(const Term *T, bool WithImplied = false);

} // namespace culint

#endif
