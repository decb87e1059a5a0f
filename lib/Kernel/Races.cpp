#include "Kernel/Races.h"

#include "Exec/ValuePool.h"

#include "llvm/ADT/STLExtras.h"

namespace culint {

/// Whether no two threads come to the same one of \p Bytes bytes at \p Offset,
/// as for `4 * (256 * blockIdx.x + threadIdx.x)`: each index has a step that is
/// wider than all that the smaller steps span.
static bool isOwnToThread(const LaneEvaluator &Block, const ThreadEvent &Access,
                          Wide Bytes) {
  Polynomial Parts(Block.Solver.Terms.withoutWraps(Access.Offset));
  llvm::erase_if(Parts.Addends, [&](const Polynomial::Addend &Each) {
    return Each.Monomial->Newest <= Block.Kernel.FirstId;
  });
  llvm::sort(Parts.Addends, [](const auto &A, const auto &B) {
    return magnitude(A.Factor) < magnitude(B.Factor);
  });
  ArrayRef<const Term *> Axes = ArrayRef(Block.Kernel.Run->Coordinates)
                                    .take_front(Access.isShared() ? 3 : 6);
  auto Left = llvm::count_if(
      Axes, [](const Term *Each) { return !Each->isConstant(); });
  for (auto [Index, Step] : Parts.Addends) {
    if (!Index->is(Term::Kind::Variable) || Index->hasOpaque() ||
        magnitude(Step) < Bytes)
      return false;
    Bytes += magnitude(Step) * Block.Solver.boundsOf(Access.Path, Index).Max;
    Left -= llvm::is_contained(Axes, Index);
  }
  return Left == 0;
}

bool RaceSearch::mayMeet(const BlockAccess &A, const BlockAccess &B,
                         bool IsSample) {
  const ThreadEvent &First = A.event(), &Second = B.event();
  LaneValue X = A.address(), Y = B.address();
  if (!X.isComparable() || !Y.isComparable()) {
    doubt(First, Second,
          causeOf(X.isComparable() ? Second.Offset : First.Offset));
    return false;
  }
  if (A.Block->Tables.mayOverlap({X.Is, First.Bytes}, {Y.Is, Second.Bytes},
                                 A.Block != B.Block))
    return true;
  IsSample |= !X.isKnown() || !Y.isKnown() || A.Block->Under.isTrial() ||
              ((First.Offset->Varies | Second.Offset->Varies) & ByBlock) != 0;
  if (IsSample && !(Doubts.contains(&First) && Doubts.contains(&Second)) &&
      (First.Offset != Second.Offset ||
       !isOwnToThread(*A.Block, First, std::max(First.Bytes, Second.Bytes))))
    doubt(First, Second,
          First.Offset->hasOpaque() ? causeOf(First.Offset)
                                    : Cause{Reason::Undecided});
  return false;
}

} // namespace culint
