// What a number counts, and where its constants were written. Terms know
// nothing of that: to them `n * sizeof(float)` is `4 * n`.

#ifndef CULINT_EXEC_UNITS_H
#define CULINT_EXEC_UNITS_H

#include "IR/IR.h"

namespace culint {

struct Derivation;

struct Units {
  enum class Kind : uint8_t {
    None,
    /// Bytes, as a count times a `sizeof` of ElementSize.
    Bytes,
    /// Bytes, as a pitch.
    Pitch,
    /// A container's elements, each of ElementSize.
    Elements,
    /// `8 * sizeof(T)` or `bytes / 4`, which may count bits, bytes or elements,
    /// and so is no proof of any.
    InDoubt,
  };
  static constexpr uint8_t NoDepth = UINT8_MAX;

  /// Of the Constant \p I, in a call at \p CallDepth.
  static Units ofConstant(const Instruction &I, unsigned CallDepth);

  Kind K = Kind::None;
  /// Its `sizeof` is of a floating-point type.
  bool IsOfFloats = false;
  /// It has two factors that are a `sizeof` above 1.
  bool IsScaledTwice = false;
  /// The depth of the outermost call whose code has one of its constants, and
  /// of the one that has its `sizeof`. Calls further out have no part in it.
  uint8_t Depth = NoDepth, UnitDepth = NoDepth;
  /// Of a product: its last factor, if that is a small constant.
  uint8_t LastFactor = 0;
  uint32_t ElementSize = 0;
  Provenance From;
  const Derivation *Derived = nullptr;

  bool countsBytes() const { return K == Kind::Bytes || K == Kind::Pitch; }
  /// The `sizeof` that it was multiplied by; zero if there is none.
  uint32_t sizeofFactor() const { return K == Kind::Bytes ? ElementSize : 0; }
  bool countsTheSame(const Units &Other) const {
    return K == Other.K && ElementSize == Other.ElementSize &&
           IsOfFloats == Other.IsOfFloats;
  }
};

/// Of the result of \p Operator. \p HasEight is whether the operand that counts
/// no bytes is the number 8.
Units combine(BinaryOperator Operator, const Units &A, const Units &B,
              bool HasEight);

/// Of a number that is one or the other.
Units join(const Units &A, const Units &B);

} // namespace culint

#endif
