#include "Kernel/Grid.h"

namespace culint {

using Kind = Term::Kind;

std::optional<Division> asDivision(TermPool &Terms, const Term *Blocks) {
  Blocks = Terms.withoutWraps(Blocks);
  if (Blocks->is(Kind::Select)) {
    std::optional<Division> A = asDivision(Terms, Blocks->Operands[1]),
                            B = asDivision(Terms, Blocks->Operands[2]);
    if (!A || !B || A->Size != B->Size || A->Share != B->Share)
      return std::nullopt;
    return A->RoundsUp ? A : B;
  }
  for (auto [Quotient, Factor] : Polynomial(Blocks).Addends) {
    if (Factor != 1 || !Quotient->is(BinaryOperator::Divide))
      continue;
    const Term *A = Quotient->Operands[0], *Share = Quotient->Operands[1],
               *Rest = Terms.subtract(Blocks, Quotient);
    if (Rest == Terms.Zero) {
      const Term *Size = Terms.subtract(A, Terms.add(Share, -1));
      bool RoundsUp = Share->isConstant() ? Polynomial(A).Constant > 0
                                          : Size->Size < A->Size;
      return Division{RoundsUp ? Size : A, Share, RoundsUp};
    }
    if (Bounds{0, 1}.contains(Rest->Range))
      return Division{Polynomial(A).Constant == -1 ? Terms.add(A, 1) : A, Share,
                      true};
  }
  return std::nullopt;
}

std::optional<AxisPosition> positionAlong(PathSolver &Solver,
                                          PathCondition Path,
                                          const Term *Offset, const Term *Block,
                                          const Term *Share) {
  TermPool &Terms = Solver.Terms;
  if (Block->isConstant())
    return std::nullopt;
  Offset = Terms.withoutWraps(Offset);
  const Term *InFirst = Terms.substitute(Offset, Block, Terms.Zero);
  const Term *Step =
      Terms.divideExactly(Terms.subtract(Offset, InFirst), Block);
  const Term *Stride = Step && Step != Terms.Zero && !mentions(Step, Block)
                           ? Terms.divideExactly(Step, Share)
                           : nullptr;
  if (!Stride || Stride->Range.Max <= 0)
    return std::nullopt;
  // Of the rest, the parts that move by whole strides and stay in the block.
  const Term *Within = Terms.Zero;
  bool IsDense = false;
  for (auto [Monomial, Factor] : Polynomial(InFirst).Addends) {
    const Term *Part =
        Terms.divideExactly(Terms.scale(Monomial, Factor), Stride);
    if (!Part || (!Part->has(FreeVariable::Kind::Coordinate) &&
                  !Part->has(FreeVariable::Kind::Iteration)))
      continue;
    Bounds Known = Solver.boundsOf(Path, Terms.add(Within, Part));
    if (Known.Min < 0 || Known.Max >= Solver.boundsOf(Path, Share).Max)
      continue;
    Within = Terms.add(Within, Part);
    IsDense |= !Part->is(Kind::Sum) && !Part->is(Kind::Product);
  }
  // With gaps, the block may as well have fewer and larger elements.
  if (!IsDense)
    return std::nullopt;
  return AxisPosition{Terms.add(Terms.multiply(Block, Share), Within), Stride};
}

SmallVector<const Term *, 4> sizesIn(const Term *T) {
  SmallVector<const Term *, 4> All;
  collectVariables(T, All);
  llvm::erase_if(All, [](const Term *V) {
    const FreeVariable &Is = *V->Variable;
    return Is.K != FreeVariable::Kind::Input || Is.Usual || Is.IsPointer ||
           Is.Float || !V->IsOpenEnded;
  });
  return All;
}

} // namespace culint
