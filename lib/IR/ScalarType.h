#ifndef CULINT_IR_SCALARTYPE_H
#define CULINT_IR_SCALARTYPE_H

#include <cstdint>

namespace culint {

/// Holds any value of any integer type of the IR, signed or not.
using Wide = __int128;

/// The type of a register. A float's value is its bit pattern, so that memory
/// holds integers only.
struct ScalarType {
  enum class Kind : uint8_t {
    /// No value, or one that is not modelled, such as a `long double`.
    None,
    Bool,
    Signed,
    Unsigned,
    Pointer,
    Float,
  };

  Kind K = Kind::None;
  /// At most 64. A bit-field has its own width.
  uint8_t Bits = 0;

  static constexpr ScalarType boolean() { return {Kind::Bool, 8}; }
  static constexpr ScalarType pointer() { return {Kind::Pointer, 64}; }
  static constexpr ScalarType floating(unsigned Bits) {
    return {Kind::Float, static_cast<uint8_t>(Bits)};
  }
  static constexpr ScalarType integer(unsigned Bits, bool IsSigned) {
    return {IsSigned ? Kind::Signed : Kind::Unsigned,
            static_cast<uint8_t>(Bits)};
  }

  explicit operator bool() const { return K != Kind::None; }
  bool operator==(const ScalarType &) const = default;

  bool isSigned() const { return K == Kind::Signed; }
  bool isPointer() const { return K == Kind::Pointer; }
  bool isFloat() const { return K == Kind::Float; }
  /// Zero unless its arithmetic is that of integers.
  unsigned integerBits() const { return isFloat() ? 0 : Bits; }

  Wide min() const { return isSigned() ? -(Wide{1} << (Bits - 1)) : 0; }
  Wide max() const {
    return K == Kind::Bool ? 1 : (Wide{1} << (Bits - isSigned())) - 1;
  }

  void fields(auto &Visit) { Visit(K, Bits); }
};

inline constexpr ScalarType Int32Type = ScalarType::integer(32, true),
                            UInt32Type = ScalarType::integer(32, false),
                            Int64Type = ScalarType::integer(64, true),
                            SizeType = ScalarType::integer(64, false);
inline constexpr int64_t PointerSize = 8;

} // namespace culint

#endif
