#include "Symbolic/Bounds.h"

namespace culint {

static constexpr Wide Infinity = Bounds::Infinity;

static Wide saturate(Wide Number) {
  return std::clamp(Number, -Infinity, Infinity);
}

static Wide product(Wide A, Wide B) {
  // One instruction, where the general case is a call.
  if (auto X = static_cast<int64_t>(A), Y = static_cast<int64_t>(B);
      X == A && Y == B)
    return saturate(Wide{X} * Y);
  Wide Result = 0;
  if (__builtin_mul_overflow(A, B, &Result))
    return (A < 0) == (B < 0) ? Infinity : -Infinity;
  return saturate(Result);
}

Bounds Bounds::operator+(const Bounds &Other) const {
  bool HasMin = Min > -Infinity && Other.Min > -Infinity,
       HasMax = Max < Infinity && Other.Max < Infinity;
  return {HasMin ? saturate(Min + Other.Min) : -Infinity,
          HasMax ? saturate(Max + Other.Max) : Infinity};
}

Bounds Bounds::operator*(const Bounds &Other) const {
  if (Other.Min >= 0 && Min >= 0)
    return {product(Min, Other.Min), product(Max, Other.Max)};
  auto [Least, Most] =
      std::minmax({product(Min, Other.Min), product(Min, Other.Max),
                   product(Max, Other.Min), product(Max, Other.Max)});
  return {Least, Most};
}

Wide floorDivide(Wide Number, Wide By) {
  if (By == 1)
    return Number;
  Wide Quotient = Number / By;
  return Quotient - (Quotient * By > Number);
}

static Wide largest(const Bounds &Of) {
  return std::max(magnitude(Of.Min), magnitude(Of.Max));
}

/// A run that divides by zero has no result, so zero is left out of \p By.
static Bounds quotient(const Bounds &A, Bounds By) {
  if (By.Min < 0 || By.Max == 0)
    return {-largest(A), largest(A)};
  By.Min = std::max<Wide>(By.Min, 1);
  auto Divide = [](Wide Number, Wide Divisor) {
    return magnitude(Number) >= Infinity ? Number : Number / Divisor;
  };
  return {A.Min >= Infinity ? 0 : Divide(A.Min, A.Min < 0 ? By.Min : By.Max),
          A.Max <= -Infinity ? 0 : Divide(A.Max, A.Max < 0 ? By.Max : By.Min)};
}

static Bounds remainder(const Bounds &A, const Bounds &By) {
  if (A.Min >= 0 && A.Max < Infinity && By.Min > 0 &&
      (A.Max < By.Min || (By.isPoint() && A.Min / By.Min == A.Max / By.Min)))
    return {A.Min % By.Min, A.Max % By.Min};
  Wide Most =
      largest(By) >= Infinity ? Infinity : std::max<Wide>(largest(By), 2) - 1;
  return {std::clamp<Wide>(A.Min, -Most, 0), std::clamp<Wide>(A.Max, 0, Most)};
}

/// The least number of the form 2^k - 1 that is at least \p Number.
static Wide allOnes(Wide Number) {
  for (unsigned Shift = 1; Shift != 128; Shift *= 2)
    Number |= Number >> Shift;
  return saturate(Number);
}

static Bounds bitwise(BinaryOperator Operator, const Bounds &A,
                      const Bounds &B) {
  if (Operator == BinaryOperator::And && (A.Min >= 0 || B.Min >= 0))
    return {0, std::min(A.Min >= 0 ? A.Max : Infinity,
                        B.Min >= 0 ? B.Max : Infinity)};
  Wide Most = allOnes(std::max({A.Max, B.Max, -A.Min - 1, -B.Min - 1}));
  if (A.Min < 0 || B.Min < 0)
    return {saturate(-Most - 1), Most};
  return {Operator == BinaryOperator::Or ? std::max(A.Min, B.Min) : 0, Most};
}

Bounds boundsOf(BinaryOperator Operator, const Bounds &A, const Bounds &B) {
  using enum BinaryOperator;
  if (A.isPoint() && B.isPoint())
    if (std::optional<Wide> Known = computeExactly(Operator, A.Min, B.Min))
      return Bounds::exactly(saturate(*Known));
  auto Powers = [&] {
    return Bounds{Wide{1} << std::clamp<Wide>(B.Min, 0, 63),
                  Wide{1} << std::clamp<Wide>(B.Max, 0, 63)};
  };
  switch (Operator) {
  case Divide:
    return quotient(A, B);
  case Remainder:
    return remainder(A, B);
  case ShiftLeft:
    return A * Powers();
  case ShiftRight:
    return quotient(A, Powers()) + Bounds{A.Min < 0 ? -1 : 0, 0};
  case And:
  case Or:
  case Xor:
    return bitwise(Operator, A, B);
  case Minimum:
    return {std::min(A.Min, B.Min), std::min(A.Max, B.Max)};
  case Maximum:
    return {std::max(A.Min, B.Min), std::max(A.Max, B.Max)};
  default:
    return {};
  }
}

Bounds wrap(const Bounds &Value, ScalarType Type) {
  Bounds All = Bounds::of(Type);
  if (largest(Value) >= Infinity || Value.Max - Value.Min > All.Max - All.Min)
    return All;
  Bounds Wrapped{wrap(Value.Min, Type), wrap(Value.Max, Type)};
  return Wrapped.isEmpty() ? All : Wrapped;
}

} // namespace culint
