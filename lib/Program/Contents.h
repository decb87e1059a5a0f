#ifndef CULINT_PROGRAM_CONTENTS_H
#define CULINT_PROGRAM_CONTENTS_H

#include "Program/Value.h"

namespace culint {

/// Size bytes at Offset, or at one of the offsets that Stride and Count give,
/// as in an address.
struct Span {
  int64_t Offset = 0;
  int64_t Size = 0;
  uint32_t Stride = 0;
  uint32_t Count = 0;

  /// The size of a copy that may go on to the end of its object.
  static constexpr int64_t Unbounded = int64_t{1} << 48;

  static Span at(const Value &Address, int64_t Size) {
    return {Address.Number, Size, Address.Stride, Address.Count};
  }
  bool isExact() const { return Stride == 0; }
  int64_t end() const { return Offset + Size; }
  bool mayOverlap(const Span &Other) const;
  bool operator==(const Span &) const = default;
};

/// What one object holds at one point of the program.
class Contents {
public:
  struct Cell {
    Span Where;
    Value Holds;
  };

  /// \p Everywhere is Unset, Unknown or zero.
  explicit Contents(Value Everywhere = {}) : Default(Everywhere) {}

  Value read(Span Where, ValuePool &Pool) const;

  /// If \p IsCertain and \p Where is exact, the old value is gone; otherwise
  /// it may remain. Unset, Unknown and zero can be written over any size.
  void write(Span Where, const Value &V, bool IsCertain, ValuePool &Pool);

  /// What a copy of \p Where would hold, from offset zero.
  Contents extract(Span Where, ValuePool &Pool) const;
  void paste(Span Where, const Contents &From, bool IsCertain, ValuePool &Pool);

  /// Returns whether that could change what the program does with it.
  bool join(const Contents &Other, ValuePool &Pool);

  void forEachPointer(function_ref<void(const Value &)> Visit) const;
  void addStep(const Step &Next, ValuePool &Pool);

private:
  /// What the bytes [\p Begin, \p End) of an exact cell hold.
  Cell partOf(const Cell &Whole, int64_t Begin, int64_t End,
              ValuePool &Pool) const;
  void overwrite(Span Where, const Value &V, ValuePool &Pool);
  /// Whether a spread \p Write could change what the program does.
  bool isChangedBy(const Cell &Write, ValuePool &Pool) const;
  void addSpread(const Cell &Write, ValuePool &Pool);
  void forgetIfLarge();

  Value Default;
  /// In order, and disjoint.
  SmallVector<Cell, 2> Exact;
  /// Writes to places that are not known. A later exact one hides them.
  SmallVector<Cell, 0> Spread;
};

/// Whether \p Old becoming \p New is worth another pass over a loop.
inline bool isNews(const Value &Old, const Value &New) {
  return Old.K <= Value::Kind::Unknown
             ? New.isPointer() || Old.byteUnit() != New.byteUnit()
             : Old != New;
}

} // namespace culint

#endif
