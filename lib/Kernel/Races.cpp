#include "Kernel/Races.h"

#include "Exec/ValuePool.h"
#include "Kernel/Prover.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

namespace culint {

/// Whether \p Digits is another number for each value of its indices, with at
/// least \p Apart between: each has a step that is wider than all that the
/// smaller steps span. It takes those indices out of \p Open.
static bool hasWideSteps(PathSolver &Solver, PathCondition Path,
                         Polynomial Digits, Wide Apart,
                         llvm::SmallVectorImpl<const Term *> &Open) {
  llvm::sort(Digits.Addends, [](const auto &A, const auto &B) {
    return magnitude(A.Factor) < magnitude(B.Factor);
  });
  for (auto [Index, Step] : Digits.Addends) {
    if (!Index->is(Term::Kind::Variable) || Index->hasOpaque() ||
        magnitude(Step) < Apart)
      return false;
    Apart += magnitude(Step) * (Solver.boundsOf(Path, Index).Max +
                                Index->has(FreeVariable::Kind::Iteration));
    llvm::erase(Open, Index);
  }
  return true;
}

/// Whether the offset of \p Access tells which thread makes it, on \p Path. For
/// `4 * (x * height + y)`, it tells `x` and `y` if the guards keep `y` below
/// `height`. An axis counts as told if \p Access, too, leaves it one value.
static bool isOwnToThread(const LaneEvaluator &Block, const ThreadEvent &Access,
                          PathCondition Path, Wide Bytes) {
  PathSolver &Solver = Block.Solver;
  TermPool &Terms = Solver.Terms;
  auto IsAlike = [&](const Term *T) {
    return T->Newest <= Block.Kernel.FirstId ||
           (Access.isShared() && T->Varies == ByBlock && !T->hasOpaque() &&
            !T->has(FreeVariable::Kind::Iteration));
  };
  // By the product of run-time sizes that they are multiplied by.
  llvm::MapVector<const Term *, Polynomial> ByStride;
  for (const auto &[Monomial, Factor] :
       Polynomial(Terms.withoutWraps(Access.Offset)).Addends) {
    const Term *Stride = Terms.One, *Index = Terms.One;
    for (const Term *Each : factorsOf(Monomial)) {
      const Term *&Part = IsAlike(Each) ? Stride : Index;
      Part = Terms.multiply(Part, Each);
    }
    if (Index != Terms.One)
      ByStride[Stride].add(Index, Factor);
  }
  auto Levels = ByStride.takeVector();
  llvm::stable_sort(Levels, [&](const auto &A, const auto &B) {
    return std::pair(A.first != Terms.One, A.first->Size) <
           std::pair(B.first != Terms.One, B.first->Size);
  });

  SmallVector<const Term *, 6> Open;
  for (const Term *Axis : ArrayRef(Block.Kernel.Run->Coordinates)
                              .take_front(Access.isShared() ? 3 : 6))
    if (!Solver.boundsOf(Path, Axis)
             .join(Solver.boundsOf(Access.Path, Axis))
             .isPoint())
      Open.push_back(Axis);
  for (const auto &[Stride, Digits] : Levels)
    if (!hasWideSteps(Solver, Path, Digits, Stride == Terms.One ? Bytes : 1,
                      Open))
      return false;
  if (!Open.empty())
    return false;

  const Term *Below = Terms.Zero;
  for (const auto &[Stride, Digits] : Levels) {
    const Term *Own = Terms.sum(Digits);
    const Term *Step =
        Terms.scale(Stride, magnitude(Terms.linearise(Own).Factor));
    if (Stride != Terms.One) {
      Prover Proofs(Solver, Path, nullptr, Step);
      if (!Proofs.isNotNegative(Below) ||
          !Proofs.isNotNegative(Terms.subtract(Step, Terms.add(Below, Bytes))))
        return false;
    }
    Below = Terms.add(Below, Terms.multiply(Stride, Own));
  }
  return true;
}

bool RaceSearch::areApart(const LaneEvaluator &Block, const ThreadEvent &A,
                          const ThreadEvent &B) {
  auto [Known, IsNew] = Apart.try_emplace({&A, &B});
  if (!IsNew)
    return Known->second;
  const ThreadEvent &Any = A.Offset->Newest < B.Offset->Newest ? B : A,
                    &Other = &Any == &A ? B : A;
  // A loop's first iteration is walked apart, and comes just before number 0.
  TermPool &Terms = Block.Solver.Terms;
  if (Any.Offset != Other.Offset &&
      !findVariable(Any.Offset, [&](const Term &V) {
        return V.has(FreeVariable::Kind::Iteration) &&
               Terms.substitute(Terms.withoutWraps(Any.Offset), &V,
                                Terms.constant(-1)) ==
                   Terms.withoutWraps(Other.Offset);
      }))
    return false;
  Wide Bytes = std::max(A.Bytes, B.Bytes);
  return Known->second =
             isOwnToThread(Block, Any, Other.Path, Bytes) &&
             (A.Path == B.Path || isOwnToThread(Block, Any, Any.Path, Bytes));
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
      !areApart(*A.Block, First, Second))
    doubt(First, Second,
          First.Offset->hasOpaque() ? causeOf(First.Offset)
                                    : Cause{Reason::Undecided});
  return false;
}

} // namespace culint
