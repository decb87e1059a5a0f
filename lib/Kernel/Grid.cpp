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

/// With `8 * (stride / 8)` as `stride`: a stride in bytes is meant to divide.
static const Term *withExactQuotients(TermPool &Terms, const Term *Offset) {
  const Term *Result = Terms.constant(Polynomial(Offset).Constant);
  for (const auto &[Monomial, Factor] : Polynomial(Offset).Addends) {
    Wide Scale = Factor;
    const Term *Product = Terms.One;
    for (const Term *Each : factorsOf(Monomial)) {
      if (Each->is(BinaryOperator::Divide) &&
          Each->Operands[0]->is(Kind::Variable) &&
          Each->has(FreeVariable::Kind::Input) &&
          Each->Operands[1]->isConstant() &&
          Scale % Each->Operands[1]->Number == 0) {
        Scale /= Each->Operands[1]->Number;
        Each = Each->Operands[0];
      }
      Product = Terms.multiply(Product, Each);
    }
    Result = Terms.add(Result, Product, Scale);
  }
  return Result;
}

std::optional<AxisPosition> positionAlong(PathSolver &Solver,
                                          PathCondition Path,
                                          const Term *Offset, const Term *Block,
                                          const Term *Share) {
  TermPool &Terms = Solver.Terms;
  if (Block->isConstant())
    return std::nullopt;
  Offset = withExactQuotients(Terms, Terms.withoutWraps(Offset));
  // Where the host chooses between two, a kernel is made for the larger.
  if (Share->is(Kind::Select) && !Share->IsOpenEnded)
    Share = Terms.constant(Share->Range.Max);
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

static bool rounds(const Term *T, const Term *Size) {
  if (T->is(BinaryOperator::Divide) || T->is(BinaryOperator::ShiftRight))
    return llvm::all_of(sizesIn(Size),
                        [&](const Term *V) { return mentions(T, V); });
  return llvm::any_of(T->Operands,
                      [&](const Term *Each) { return rounds(Each, Size); });
}

bool showsPadding(PathCondition Path, const Term *Size, const Term &Pointer) {
  return Pointer.is(Kind::Variable) &&
         llvm::any_of(assumptionsOf(Path), [&](const Assumption *Each) {
           return Each->K == Assumption::Kind::Check &&
                  rounds(Each->Holds, Size) &&
                  llvm::any_of(sizesIn(Each->Holds), [&](const Term *V) {
                    return V->Variable->Owner == Pointer.Variable->Owner &&
                           !mentions(Size, V);
                  });
         });
}

SmallVector<const Term *, 4> sizesIn(const Term *T, bool WithImplied) {
  SmallVector<const Term *, 4> All;
  collectVariables(T, All);
  llvm::erase_if(All, [&](const Term *V) {
    const FreeVariable &Is = *V->Variable;
    return Is.K != FreeVariable::Kind::Input || Is.Usual || Is.IsPointer ||
           Is.Float || !V->IsOpenEnded || (Is.IsImplied && !WithImplied);
  });
  return All;
}

} // namespace culint
