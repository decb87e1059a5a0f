// The normal forms of arithmetic.

#include "Symbolic/TermPool.h"

namespace culint {

using Kind = Term::Kind;
using enum BinaryOperator;

static bool fitsIn64Bits(Wide Number) {
  return Number == static_cast<int64_t>(Number);
}

static bool isBefore(const Term *A, const Term *B) { return A->Id < B->Id; }

void Polynomial::add(const Term *T, Wide Factor) {
  auto Scaled = [&](Wide Own) {
    if (Factor == 1)
      return Own;
    Wide Result = 0;
    HasOverflowed |= __builtin_mul_overflow(Own, Factor, &Result) ||
                     magnitude(Result) >= Bounds::Infinity;
    return HasOverflowed ? 0 : Result;
  };
  auto Add = [&](const Term *Monomial, Wide Own) {
    Addend *At = llvm::partition_point(Addends, [&](const Addend &Each) {
      return isBefore(Each.Monomial, Monomial);
    });
    if (At == Addends.end() || At->Monomial != Monomial)
      At = Addends.insert(At, {Monomial, 0});
    At->Factor += Scaled(Own);
    HasOverflowed |= !fitsIn64Bits(At->Factor);
    if (At->Factor == 0)
      Addends.erase(At);
  };
  if (!T->isConstant() && !T->is(Kind::Sum))
    return Add(T, 1);
  Constant += Scaled(T->Number);
  for (auto [Index, Each] : llvm::enumerate(T->Operands))
    Add(Each, T->Factors[Index]);
}

const Term *TermPool::sum(const Polynomial &P) {
  if (P.HasOverflowed || magnitude(P.Constant) >= Bounds::Infinity)
    return unknown({Reason::Arithmetic}, {});
  if (P.Addends.empty())
    return constant(P.Constant);
  if (P.Addends.size() == 1 && P.Addends[0].Factor == 1 && P.Constant == 0)
    return P.Addends[0].Monomial;
  SmallVector<const Term *, 6> Operands;
  SmallVector<int64_t, 6> Factors;
  for (auto [Monomial, Factor] : P.Addends) {
    Operands.push_back(Monomial);
    Factors.push_back(static_cast<int64_t>(Factor));
  }
  Term Shape{.K = Kind::Sum, .Operands = Operands, .Number = P.Constant};
  Shape.Factors = Factors.data();
  return make(Shape);
}

const Term *TermPool::add(const Term *A, const Term *B, Wide FactorOfB) {
  if (B == Zero)
    return A;
  if (A == Zero && FactorOfB == 1)
    return B;
  Polynomial Both(A);
  Both.add(B, FactorOfB);
  return sum(Both);
}

const Term *TermPool::multiplyMonomials(const Term *A, const Term *B) {
  SmallVector<const Term *, 6> Factors;
  std::ranges::merge(factorsOf(A), factorsOf(B), std::back_inserter(Factors),
                     isBefore);
  return make({.K = Kind::Product, .Operands = Factors});
}

const Term *TermPool::multiply(const Term *A, const Term *B) {
  if (A->isConstant() || B->isConstant())
    return A->isConstant() ? scale(B, A->Number) : scale(A, B->Number);
  constexpr size_t MaxAddends = 48;
  Polynomial Left(A), Right(B), All;
  if (Left.Addends.size() * Right.Addends.size() > MaxAddends)
    return unknown({Reason::Arithmetic}, A->Range * B->Range);
  All.add(B, Left.Constant);
  for (auto [Mine, Factor] : Left.Addends) {
    All.HasOverflowed |= !fitsIn64Bits(Right.Constant);
    All.add(Mine, Factor * static_cast<int64_t>(Right.Constant));
    for (auto [Theirs, Other] : Right.Addends)
      All.add(multiplyMonomials(Mine, Theirs), Factor * Other);
  }
  return sum(All);
}

const Term *TermPool::divideExactly(const Term *A, const Term *By) {
  Polynomial Whole(A), Divisor(By), Quotient;
  if (By == Zero ||
      (!By->isConstant() && (Divisor.Addends.size() != 1 ||
                             Divisor.Constant != 0 || Whole.Constant != 0)))
    return A == By && By != Zero ? One : nullptr;
  Wide Scale = By->isConstant() ? By->Number : Divisor.Addends[0].Factor;
  if (Whole.Constant % Scale != 0)
    return nullptr;
  Quotient.Constant = Whole.Constant / Scale;
  for (const auto &[Monomial, Factor] : Whole.Addends) {
    ArrayRef<const Term *> Mine = factorsOf(Monomial), Theirs;
    if (!By->isConstant())
      Theirs = factorsOf(Divisor.Addends[0].Monomial);
    if (Factor % Scale != 0 || !std::ranges::includes(Mine, Theirs, isBefore))
      return nullptr;
    SmallVector<const Term *, 4> Rest;
    std::ranges::set_difference(Mine, Theirs, std::back_inserter(Rest),
                                isBefore);
    Quotient.add(Rest.empty() ? One
                 : Rest.size() == 1
                     ? Rest[0]
                     : make({.K = Kind::Product, .Operands = Rest}),
                 Factor / Scale);
  }
  return sum(Quotient);
}

const Term *TermPool::operation(BinaryOperator Operator, const Term *A,
                                const Term *B) {
  if (Operator >= And && isBefore(B, A))
    std::swap(A, B);
  std::array Both = {A, B};
  return make({.K = Kind::Operation, .Operator = Operator, .Operands = Both});
}

/// `(256 * block + thread) / 256` is `block`, given the range of `thread`.
const Term *TermPool::divide(BinaryOperator Operator, const Term *A,
                             const Term *B) {
  bool IsQuotient = Operator == Divide;
  if (const Term *Exact = divideExactly(A, B))
    return IsQuotient ? Exact : Zero;
  if (A->Range.Min >= 0 && A->Range.Max < B->Range.Min)
    return IsQuotient ? Zero : A;
  if (!B->isConstant() || B->Number <= 0 || A->Range.Min < 0)
    return operation(Operator, A, B);
  Polynomial Whole(A), Multiples, Rest;
  Rest.Constant = Whole.Constant;
  for (auto [Monomial, Factor] : Whole.Addends)
    if (Factor % B->Number == 0)
      Multiples.add(Monomial, Factor / B->Number);
    else
      Rest.add(Monomial, Factor);
  const Term *Left = Multiples.Addends.empty() ? nullptr : sum(Rest);
  if (!Left || Left->Range.Min < 0)
    return operation(Operator, A, B);
  return add(IsQuotient ? sum(Multiples) : Zero, apply(Operator, Left, B));
}

static bool isPowerOfTwo(Wide Number) {
  return Number > 0 && (Number & (Number - 1)) == 0;
}

const Term *TermPool::mask(const Term *A, const Term *B) {
  if (A->isConstant())
    std::swap(A, B);
  if (!B->isConstant())
    return A == B ? A : operation(And, A, B);
  if (isPowerOfTwo(B->Number + 1) && A->Range.Min >= 0)
    return apply(Remainder, A, constant(B->Number + 1));
  // `x & ~255` rounds down.
  if (isPowerOfTwo(-B->Number) && fitsIn64Bits(B->Number))
    return scale(
        apply(ShiftRight, A,
              constant(llvm::countr_zero(static_cast<uint64_t>(B->Number)))),
        -B->Number);
  return operation(And, A, B);
}

/// Whether \p Low has bits only where \p High has none, as in `(a << 8) | b`.
static bool liesBelow(const Term *Low, const Term *High) {
  if (Low->Range.Min < 0 || Low->Range.Max > UINT32_MAX || !High->is(Kind::Sum))
    return false;
  Wide Bits = High->Number;
  for (int64_t Factor : ArrayRef(High->Factors, High->Operands.size()))
    Bits |= Factor;
  return Low->Range.Max < (Bits & -Bits);
}

const Term *TermPool::apply(BinaryOperator Operator, const Term *A,
                            const Term *B) {
  if (A->isConstant() && B->isConstant() && Operator != Multiply &&
      Operator != ShiftLeft)
    if (std::optional<Wide> Known =
            computeExactly(Operator, A->Number, B->Number))
      return constant(*Known);
  bool HasCount = B->isConstant() && B->Number >= 0 && B->Number < 64;
  bool AreTruths = A->isTruth() && B->isTruth();
  switch (Operator) {
  case Add:
    return add(A, B);
  case Subtract:
    return subtract(A, B);
  case Multiply:
    return multiply(A, B);
  case Divide:
  case Remainder:
    return divide(Operator, A, B);
  case ShiftLeft:
    return HasCount ? scale(A, Wide{1} << B->Number)
                    : multiply(A, operation(ShiftLeft, One, B));
  case ShiftRight:
    if (HasCount && (A->Range.Min >= 0 || B == Zero))
      return apply(Divide, A, constant(Wide{1} << B->Number));
    return operation(Operator, A, B);
  case And:
    return AreTruths ? all({A, B}) : mask(A, B);
  case Or:
  case Xor:
    if (A == Zero || B == Zero ||
        (!AreTruths && (liesBelow(A, B) || liesBelow(B, A))))
      return add(A, B);
    return AreTruths && Operator == Or ? either(A, B)
                                       : operation(Operator, A, B);
  case Equal:
    return equal(A, B);
  case NotEqual:
    return negate(equal(A, B));
  case Less:
    return less(A, B);
  case LessOrEqual:
    return lessOrEqual(A, B);
  case Minimum:
  case Maximum: {
    Bounds Apart = subtract(B, A)->Range;
    if (Apart.Min >= 0 || Apart.Max <= 0)
      return (Apart.Min >= 0) == (Operator == Minimum) ? A : B;
    return operation(Operator, A, B);
  }
  default:
    return unknown({Reason::Arithmetic}, {});
  }
}

const Term *TermPool::applyToFloats(BinaryOperator Operator, ScalarType Type,
                                    const Term *A, const Term *B) {
  std::array Both = {A, B};
  const Term *Result = make({.K = Kind::Operation,
                             .Operator = Operator,
                             .Type = Type,
                             .Operands = Both});
  return isComparison(Operator) ? truthOf(Result) : Result;
}

const Term *TermPool::wrap(const Term *A, ScalarType Type) {
  if (Bounds::of(Type).contains(A->Range))
    return A;
  if (A->isConstant())
    return constant(culint::wrap(A->Number, Type));
  // A ring's operations commute with wrapping, so only the outermost counts.
  ScalarType Centred = ScalarType::integer(Type.Bits, /*IsSigned=*/true);
  Polynomial Whole(rewrite(A, [&](const Term *Part) -> const Term * {
    if (Part->is(Kind::Wrap) && Part->Type.Bits >= Type.Bits)
      return Part->Operands[0];
    return Part->is(Kind::Sum) || Part->is(Kind::Product) ? nullptr : Part;
  }));
  Polynomial Reduced;
  Reduced.Constant = culint::wrap(Whole.Constant, Centred);
  for (auto [Monomial, Factor] : Whole.Addends)
    Reduced.add(Monomial, culint::wrap(Factor, Centred));
  A = sum(Reduced);
  return Bounds::of(Type).contains(A->Range)
             ? A
             : make({.K = Kind::Wrap, .Type = Type, .Operands = A});
}

/// The integer that \p Float was made from; null if it is not one.
static const Term *integerIn(TermPool &Terms, const Term *Float,
                             ScalarType Type) {
  if (Float->is(Kind::Convert))
    return Float->Source.isFloat()
               ? integerIn(Terms, Float->Operands[0], Float->Source)
               : Float->Operands[0];
  std::optional<Wide> Whole = Float->isConstant()
                                  ? convert(Float->Number, Type, Int64Type)
                                  : std::nullopt;
  return Whole && convert(*Whole, Int64Type, Type) == Float->Number
             ? Terms.constant(*Whole)
             : nullptr;
}

/// `ceil(n / 256.0)` as `(n + 255) / 256`. That is wrong for a negative `n`,
/// and for one that the float cannot hold, so a witness needs its replay.
const Term *TermPool::roundQuotient(const Term *Float) {
  while (Float->is(Kind::Convert) && Float->Source.isFloat())
    Float = Float->Operands[0];
  if (!Float->is(Kind::Operation) ||
      (Float->Operator != Ceil && Float->Operator != Floor))
    return nullptr;
  const Term *Quotient = Float->Operands[0];
  if (const Term *Whole = integerIn(*this, Quotient, Float->Type))
    return Whole;
  while (Quotient->is(Kind::Convert))
    Quotient = Quotient->Operands[0];
  if (!Quotient->is(Kind::Operation) || !Quotient->Type ||
      Quotient->Operator != Divide)
    return nullptr;
  const Term *A = integerIn(*this, Quotient->Operands[0], Quotient->Type),
             *B = integerIn(*this, Quotient->Operands[1], Quotient->Type);
  if (!A || !B || B->Range.Max <= 0)
    return nullptr;
  return apply(Divide, Float->Operator == Ceil ? add(add(A, B), -1) : A, B);
}

const Term *TermPool::convert(const Term *A, ScalarType From, ScalarType To) {
  if (!From.isFloat() && !To.isFloat())
    return wrap(A, To);
  if (From == To)
    return A;
  if (A->is(Kind::Select) && A->Operands[1]->isConstant() &&
      A->Operands[2]->isConstant())
    return select(A->Operands[0], convert(A->Operands[1], From, To),
                  convert(A->Operands[2], From, To));
  if (const Term *Rounded = To.isFloat() ? nullptr : roundQuotient(A))
    return wrap(Rounded, To);
  return make({.K = Kind::Convert,
               .Type = To,
               .Source = From.isFloat() ? From : Int64Type,
               .Operands = A});
}

} // namespace culint
