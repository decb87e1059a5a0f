// The operations that a number or an address comes of, as far as a rule may
// want to point to them. A term has forgotten those: `row * cols` is the same
// term in 32 bits as in 64.

#ifndef CULINT_EXEC_DERIVATION_H
#define CULINT_EXEC_DERIVATION_H

#include "IR/IR.h"
#include "Symbolic/Term.h"

#include <array>

namespace culint {

struct Symbol;

struct Derivation {
  enum class Kind : uint8_t {
    /// A 32-bit sum, difference, product, shift or change of sign, whose result
    /// may be too large for its type.
    Arithmetic,
    /// Likewise, a conversion from 64 bits to 32.
    Narrowing,
    /// The first input has been converted to 64 bits.
    Widening,
    /// A division on the host.
    Quotient,
    /// An address, from those of a pointer and of an index.
    Element,
    /// Any other operation on two values that have a derivation.
    Both,
  };

  bool is(Kind Wanted) const { return K == Wanted; }
  bool mayWrap() const { return K <= Kind::Narrowing; }
  bool isProduct() const {
    return At->is(BinaryOperator::Multiply) ||
           At->is(BinaryOperator::ShiftLeft);
  }
  /// Whether \p Input gives one of its operands, with nothing in between.
  bool takes(const Derivation &Input) const {
    return Input.mayWrap() && (Input.Result == Left || Input.Result == Right);
  }

  Kind K = Kind::Both;
  bool IsOnDevice = false;
  /// Counts up as the walk goes on.
  uint32_t Serial = 0;
  const Symbol *In = nullptr;
  const Instruction *At = nullptr;
  /// In a library's code, the project's call that led there.
  Location Where;
  const Term *Left = nullptr, *Right = nullptr, *Result = nullptr;
  /// Without its wraps, this is the result on the integers.
  const Term *Exact = nullptr;
  std::array<const Derivation *, 2> Inputs = {};
};

} // namespace culint

#endif
