#ifndef CULINT_EXEC_SPAN_H
#define CULINT_EXEC_SPAN_H

#include <cstdint>
#include <numeric>

namespace culint {

/// Size bits of a region, at one of the offsets First, First + Stride and so on
/// up to Last. Counting bits gives a bit-field a place of its own.
struct Span {
  /// Further than any region goes.
  static constexpr int64_t Far = int64_t{1} << 50;

  int64_t First = 0, Last = 0;
  int64_t Size = 0;
  int64_t Stride = 0;

  static Span exactly(int64_t Offset, int64_t Size) {
    return {Offset, Offset, Size};
  }

  bool operator==(const Span &) const = default;
  bool isExact() const { return First == Last; }
  int64_t end() const { return Last + Size; }
  Span movedBy(int64_t Bits) const {
    return {First + Bits, Last + Bits, Size, Stride};
  }

  enum class Overlap : uint8_t { None, Aligned, Partial };
  /// Aligned if the two are the very same bits wherever they meet.
  Overlap overlap(const Span &Other) const {
    if (end() <= Other.First || Other.end() <= First)
      return Overlap::None;
    int64_t Period = std::gcd(Stride, Other.Stride);
    if (Period == 0)
      return *this == Other ? Overlap::Aligned : Overlap::Partial;
    int64_t Shift = ((Other.First - First) % Period + Period) % Period;
    if (Shift == 0 && Size == Other.Size && Size <= Period)
      return Overlap::Aligned;
    return Shift >= Size && Period - Shift >= Other.Size ? Overlap::None
                                                         : Overlap::Partial;
  }
  bool mayOverlap(const Span &Other) const {
    return overlap(Other) != Overlap::None;
  }
  /// Whether each place that \p Other may be lies in one that this may be.
  bool covers(const Span &Other) const {
    if (First > Other.First || Other.end() > end())
      return false;
    return isExact() || Size >= Stride ||
           (Other.Stride % Stride == 0 &&
            (Other.First - First) % Stride + Other.Size <= Size);
  }
};

} // namespace culint

#endif
