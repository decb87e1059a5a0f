#include "IR/Arithmetic.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringExtras.h"

#include <bit>
#include <cmath>

namespace culint {

using enum BinaryOperator;

Wide wrap(Wide Value, ScalarType Type) {
  unsigned Unused = 64 - Type.Bits;
  uint64_t Top = static_cast<uint64_t>(Value) << Unused;
  return Type.isSigned() ? Wide{static_cast<int64_t>(Top) >> Unused}
                         : Wide{Top >> Unused};
}

double toDouble(Wide Bits, ScalarType Type) {
  return Type.Bits == 32 ? std::bit_cast<float>(static_cast<uint32_t>(Bits))
                         : std::bit_cast<double>(static_cast<uint64_t>(Bits));
}

Wide fromDouble(double Value, ScalarType Type) {
  return Type.Bits == 32 ? std::bit_cast<uint32_t>(static_cast<float>(Value))
                         : std::bit_cast<uint64_t>(Value);
}

template <class T> static bool compare(BinaryOperator Operator, T A, T B) {
  return Operator == Equal      ? A == B
         : Operator == NotEqual ? A != B
         : Operator == Less     ? A < B
                                : A <= B;
}

static std::optional<double> computeFloat(BinaryOperator Operator, double A,
                                          double B) {
  switch (Operator) {
  case Add:
    return A + B;
  case Subtract:
    return A - B;
  case Multiply:
    return A * B;
  case Divide:
    return A / B;
  case Minimum:
    return std::fmin(A, B);
  case Maximum:
    return std::fmax(A, B);
  case Power:
    return std::pow(A, B);
  case Ceil:
    return std::ceil(A);
  case Floor:
    return std::floor(A);
  case Round:
    return std::round(A);
  case SquareRoot:
    return std::sqrt(A);
  case Log2:
    return std::log2(A);
  default:
    return std::nullopt;
  }
}

std::optional<Wide> computeExactly(BinaryOperator Operator, Wide A, Wide B) {
  using Bits = unsigned __int128;
  if ((Operator == ShiftLeft || Operator == ShiftRight) && (B < 0 || B >= 64))
    return std::nullopt;
  switch (Operator) {
  case Add:
    return A + B;
  case Subtract:
    return A - B;
  case Multiply:
    return static_cast<Wide>(static_cast<Bits>(A) * static_cast<Bits>(B));
  case Divide:
    return B == 0 ? std::nullopt : std::optional(A / B);
  case Remainder:
    return B == 0 ? std::nullopt : std::optional(A % B);
  case ShiftLeft:
    return static_cast<Wide>(static_cast<Bits>(A) << B);
  case ShiftRight:
    return A >> B;
  case And:
    return A & B;
  case Or:
    return A | B;
  case Xor:
    return A ^ B;
  case Minimum:
    return std::min(A, B);
  case Maximum:
    return std::max(A, B);
  default:
    return std::nullopt;
  }
}

std::optional<Wide> compute(BinaryOperator Operator, ScalarType Type, Wide A,
                            Wide B) {
  if (Type.isFloat()) {
    double X = toDouble(A, Type), Y = toDouble(B, Type);
    if (isComparison(Operator))
      return compare(Operator, X, Y);
    std::optional<double> Result = computeFloat(Operator, X, Y);
    return Result ? std::optional(fromDouble(*Result, Type)) : std::nullopt;
  }
  // A shift's count has a type of its own.
  if (Operator != ShiftLeft && Operator != ShiftRight)
    B = wrap(B, Type);
  else if (B < 0 || B >= Type.Bits)
    return std::nullopt;
  A = wrap(A, Type);
  if (isComparison(Operator))
    return compare(Operator, A, B);
  std::optional<Wide> Result = computeExactly(Operator, A, B);
  return Result ? std::optional(wrap(*Result, Type)) : std::nullopt;
}

std::optional<Wide> convert(Wide Value, ScalarType From, ScalarType To) {
  if (!From.isFloat())
    return To.isFloat() ? fromDouble(static_cast<double>(Value), To)
                        : wrap(Value, To);
  double Real = toDouble(Value, From);
  if (To.isFloat())
    return fromDouble(Real, To);
  if (!(std::trunc(Real) >= static_cast<double>(To.min()) &&
        Real < static_cast<double>(To.max() + 1)))
    return std::nullopt;
  return static_cast<Wide>(Real);
}

const char *nameOf(BinaryOperator Operator) {
  constexpr const char *Names[] = {
      "add", "sub",  "mul",   "div",   "rem",  "shl", "shr", "and",
      "or",  "xor",  "eq",    "ne",    "lt",   "le",  "min", "max",
      "pow", "ceil", "floor", "round", "sqrt", "log2"};
  return Names[static_cast<size_t>(Operator)];
}

std::string toString(Wide Value) {
  llvm::APInt Bits(
      128, {static_cast<uint64_t>(Value), static_cast<uint64_t>(Value >> 64)});
  return llvm::toString(Bits, 10, /*Signed=*/true);
}

} // namespace culint
