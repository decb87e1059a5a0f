#ifndef CULINT_EXEC_CONTENTS_H
#define CULINT_EXEC_CONTENTS_H

#include "Exec/Span.h"
#include "Exec/ValuePool.h"

#include "llvm/ADT/IntrusiveRefCntPtr.h"

namespace culint {

/// A place in a region.
struct Place {
  Span Bits;
  /// The offset in bytes, if that is no constant.
  const Term *Offset = nullptr;
};

/// Whether a buffer or a handle is still there.
struct Lifetime {
  bool operator==(const Lifetime &) const = default;

  /// That the program has made it and not freed it, and that it has freed it.
  /// Null is false.
  const Term *IsHeld = nullptr, *IsFreed = nullptr;
  /// The function that frees it, after the calls that lead there.
  const Step *FreedAt = nullptr;
  /// Some pointer that may be to it has been freed.
  bool MayBeFreed = false;
};

/// What one region holds at one point of one path.
///
/// Unset, zero and opaque bytes are *fills*, which can be of any size. An
/// opaque fill's offset is that of the region's first byte, so it can be cut up
/// freely.
class Contents : public llvm::RefCountedBase<Contents> {
public:
  explicit Contents(const Value &Fill = {}) : Default(Fill) {}
  Contents(const Contents &) = default;
  Contents &operator=(const Contents &) = delete;

  Value read(const Place &At, ValuePool &Pool) const;

  /// If \p IsCertain the old value is gone; otherwise it may remain.
  void write(const Place &At, const Value &V, bool IsCertain, ValuePool &Pool);
  /// Replaces all with \p Fill.
  void reset(const Value &Fill);
  /// Takes the values of \p Other, and keeps what else it knows of the region.
  void assign(const Contents &Other);
  /// Replaces each value that is no pointer with \p Fill.
  void fillGaps(const Value &Fill);
  /// Likewise each that is unset.
  void fillUnset(const Value &Fill);
  /// Likewise, but only within \p Where.
  void havocNumbers(const Span &Where, const Value &Fill, ValuePool &Pool);

  /// What a copy of \p From would hold, from offset zero.
  Contents extract(const Place &From, ValuePool &Pool) const;
  void paste(const Place &To, const Contents &Bytes, bool IsCertain,
             ValuePool &Pool);

  /// Gives the value for a place in which two differ. \p IsWeak for the default
  /// and for writes to elements that are not known.
  using Combiner = function_ref<Value(const Span &, const Value &Mine,
                                      const Value &Theirs, bool IsWeak)>;
  void combine(const Contents &Other, Combiner Combine, ValuePool &Pool);
  /// Likewise, but only for the scalars that this has at known places.
  void revise(const Contents &Other, Combiner Revise, ValuePool &Pool);
  /// The scalar that starts at \p Bit; unset if there is none.
  Value valueAt(int64_t Bit) const;
  void setValueAt(int64_t Bit, const Value &V);

  /// Visits each value that \p Within may hold, fills included.
  void forEachValue(function_ref<void(const Value &)> Visit,
                    Span Within = Everywhere) const;
  /// Each number or pointer that is at one known place.
  void
  forEachScalar(function_ref<void(const Span &, const Value &)> Visit) const;
  void transform(function_ref<Value(const Value &)> Change);

  /// Whether a write of opaque data to \p Where would leave all as it is.
  bool isOpaque(const Span &Where) const;

  size_t cellCount() const { return Exact.size() + Weak.size(); }

  static constexpr Span Everywhere = {-Span::Far, -Span::Far, 2 * Span::Far};

  /// The region's size in bytes, if it is allocated and that is known.
  const Value *Extent = nullptr;
  Lifetime Life;
  /// Its container may have room past its elements.
  bool HasSpareRoom = false;
  /// cudaHostRegister has pinned it, on all paths here.
  bool IsRegistered = false;
  /// Code that is not followed may write to it. The values here then hold only
  /// while the path is in Epoch.
  bool HasEscaped = false;
  uint32_t Epoch = 0;
  /// Differs from that of any contents with other values.
  uint32_t Version = 0;

private:
  struct Cell {
    Span Where;
    Value Holds;
  };
  /// A certain write to an element that is known only by its offset's term.
  struct Recent {
    Place At;
    Value Holds;
  };

  ArrayRef<Cell> exactCellsIn(const Span &Where) const;
  Value partOf(const Cell &Whole, const Span &Part, ValuePool &Pool) const;
  /// What \p Where holds, if no exact cell ends within it.
  Value segment(const Span &Where, ValuePool &Pool) const;
  void overwrite(const Span &Where, const Value &V, ValuePool &Pool);
  void addWeak(const Span &Where, const Value &V, ValuePool &Pool);
  void invalidateRecent(const Place &Written);
  void havocIfLarge(ValuePool &Pool);

  Value Default;
  /// In order, and disjoint.
  SmallVector<Cell, 1> Exact;
  /// Writes that may have missed. They show through the default, and through an
  /// exact fill that is wider than a scalar; any other cell has taken them in.
  SmallVector<Cell, 0> Weak;
  SmallVector<Recent, 0> Latest;
};

} // namespace culint

#endif
