#include "Exec/Units.h"
#include "Exec/Derivation.h"

namespace culint {

using Kind = Units::Kind;

Units Units::ofConstant(const Instruction &I, unsigned CallDepth) {
  Units Own{.K = I.Size != 0    ? Kind::Bytes
                 : I.IsOfFloats ? Kind::InDoubt
                                : Kind::None,
            .IsOfFloats = I.IsOfFloats && I.Size != 0,
            .ElementSize = I.Size,
            .From = I.From || I.Size != 0
                        ? I.From
                        : Provenance::literal(reinterpret_cast<uintptr_t>(&I) /
                                              sizeof(Instruction))};
  (I.Size != 0 ? Own.UnitDepth : Own.Depth) =
      std::min<unsigned>(CallDepth, NoDepth);
  return Own;
}

/// \p Counted, with the sources of both \p A and \p B.
static Units withSources(Units Counted, const Units &A, const Units &B) {
  Counted.From = A.From + B.From;
  Counted.Derived = nullptr;
  Counted.LastFactor = 0;
  Counted.Depth = std::min(A.Depth, B.Depth);
  Counted.UnitDepth = std::min(A.UnitDepth, B.UnitDepth);
  Counted.IsScaledTwice = A.IsScaledTwice || B.IsScaledTwice;
  return Counted;
}

static Units countOf(BinaryOperator Operator, const Units &A, const Units &B,
                     bool HasEight) {
  using enum BinaryOperator;
  constexpr Units InDoubt{Kind::InDoubt};
  auto IsPlain = [](const Units &U) {
    return U.K == Kind::None || U.K == Kind::Elements;
  };
  if (IsPlain(A) && IsPlain(B))
    return {};
  // The column in `row * pitch + column` does not make it count elements.
  if (Operator == Add && (A.K == Kind::Pitch || B.K == Kind::Pitch))
    return {Kind::Pitch};
  if (Operator == Add || Operator == Subtract || Operator == Minimum ||
      Operator == Maximum)
    return A.countsTheSame(B) ? A : Units();
  if (Operator == Divide || Operator == ShiftRight)
    return IsPlain(B) ? InDoubt : Units();
  if (Operator != Multiply)
    return {};
  // `new int[n * sizeof(int)]` is too large, and surely not too small.
  if (A.countsBytes() && B.countsBytes())
    return A.sizeofFactor() == 1 ? B : B.sizeofFactor() == 1 ? A : InDoubt;
  if (HasEight || (!A.countsBytes() && !B.countsBytes()))
    return InDoubt;
  return A.countsBytes() ? A : B;
}

Units combine(BinaryOperator Operator, const Units &A, const Units &B,
              bool HasEight) {
  Units Result = withSources(countOf(Operator, A, B, HasEight), A, B);
  Result.IsScaledTwice |= Operator == BinaryOperator::Multiply &&
                          A.countsBytes() && B.countsBytes() &&
                          A.sizeofFactor() != 1 && B.sizeofFactor() != 1;
  return Result;
}

Units join(const Units &A, const Units &B) {
  Units Either = withSources(A.countsTheSame(B) ? A : Units(), A, B);
  if (A.From == B.From)
    Either.From = A.From;
  // A quotient is one only if both are.
  for (const Derivation *Each : {B.Derived, A.Derived})
    if (Each && Each->is(Derivation::Kind::Quotient) && A.Derived != B.Derived)
      Either.Derived = Each->Inputs[0] ? Each->Inputs[0] : Either.Derived;
    else if (Each)
      Either.Derived = Each;
  return Either;
}

} // namespace culint
