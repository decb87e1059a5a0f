#ifndef CULINT_SYMBOLIC_BOUNDS_H
#define CULINT_SYMBOLIC_BOUNDS_H

#include "IR/Arithmetic.h"

#include <algorithm>

namespace culint {

/// An interval of the integers. An end at Infinity is open.
struct Bounds {
  static constexpr Wide Infinity = Wide{1} << 100;

  Wide Min = -Infinity, Max = Infinity;

  static Bounds exactly(Wide Number) { return {Number, Number}; }
  static Bounds of(ScalarType Type) {
    return Type ? Bounds{Type.min(), Type.max()} : Bounds();
  }
  static Bounds atLeast(Wide Number) { return {Number, Infinity}; }
  static Bounds atMost(Wide Number) { return {-Infinity, Number}; }

  bool operator==(const Bounds &) const = default;
  bool isEmpty() const { return Min > Max; }
  bool isPoint() const {
    return Min == Max && Max < Infinity && Min > -Infinity;
  }
  bool contains(Wide Number) const { return Min <= Number && Number <= Max; }
  bool contains(const Bounds &Other) const {
    return Min <= Other.Min && Other.Max <= Max;
  }

  Bounds meet(const Bounds &Other) const {
    return {std::max(Min, Other.Min), std::min(Max, Other.Max)};
  }
  Bounds join(const Bounds &Other) const {
    return {std::min(Min, Other.Min), std::max(Max, Other.Max)};
  }

  Bounds operator+(const Bounds &Other) const;
  Bounds operator*(const Bounds &Other) const;
};

/// Of the operator on the integers, without wrapping. Exact for two points.
Bounds boundsOf(BinaryOperator Operator, const Bounds &A, const Bounds &B);

/// Of a value in \p Value once it is wrapped to \p Type.
Bounds wrap(const Bounds &Value, ScalarType Type);

/// Division that rounds down, and up. \p By is positive.
Wide floorDivide(Wide Number, Wide By);
inline Wide ceilDivide(Wide Number, Wide By) {
  return -floorDivide(-Number, By);
}

inline Wide magnitude(Wide Number) { return Number < 0 ? -Number : Number; }

} // namespace culint

#endif
