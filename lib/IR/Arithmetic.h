// What the IR's operators do to known numbers. Every engine folds through these
// functions, so they all agree.

#ifndef CULINT_IR_ARITHMETIC_H
#define CULINT_IR_ARITHMETIC_H

#include "IR/ScalarType.h"

#include <optional>
#include <string>

namespace culint {

enum class BinaryOperator : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  Xor,
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  // Only models have the rest. From Ceil on, the second operand is unused.
  Minimum,
  Maximum,
  Power,
  Ceil,
  Floor,
  Round,
  SquareRoot,
  Log2,
};

inline bool isComparison(BinaryOperator Operator) {
  return Operator >= BinaryOperator::Equal &&
         Operator <= BinaryOperator::LessOrEqual;
}

/// \p Value modulo the width of \p Type, in its range.
Wide wrap(Wide Value, ScalarType Type);

/// An operator other than a comparison, on the integers. A product is right
/// modulo 2^128.
std::optional<Wide> computeExactly(BinaryOperator Operator, Wide A, Wide B);

/// Signed overflow wraps, as it does on a GPU. None where the hardware gives no
/// result: a division by zero, or a shift by the width or more.
std::optional<Wide> compute(BinaryOperator Operator, ScalarType Type, Wide A,
                            Wide B);

/// None for a float that \p To cannot hold.
std::optional<Wide> convert(Wide Value, ScalarType From, ScalarType To);

double toDouble(Wide Bits, ScalarType Type);
Wide fromDouble(double Value, ScalarType Type);

std::string toString(Wide Value);
const char *nameOf(BinaryOperator Operator);

} // namespace culint

#endif
