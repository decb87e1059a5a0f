#ifndef CULINT_EXEC_VALUEPOOL_H
#define CULINT_EXEC_VALUEPOOL_H

#include "Exec/Value.h"

namespace culint {

/// Makes and joins the values of one walk.
class ValuePool {
public:
  explicit ValuePool(TermPool &Terms) : Terms(Terms) {}

  Value integer(Wide Number) { return Value::number(Terms.constant(Number)); }
  Value addressOf(Region &Target, Side Taken);

  /// Bytes that differ from any other's.
  Value newBytes(OpaqueSource From) {
    From.IsOfHost |= !Terms.IsInKernel;
    return Value::opaque(Terms.keep(From), Terms.Zero);
  }
  Value newBytes(const Cause &Why) { return newBytes({.Gives = {.Why = Why}}); }
  /// An opaque value that gives a new variable each time it is read.
  Value anything(const Cause &Why) {
    return Value::opaque(Terms.keep(OpaqueSource{.Gives = {.Why = Why}}));
  }
  /// Likewise, for a part of the program's data.
  Value anyData() const { return Value::opaque(&Data); }
  /// Data with that FreeVariable::Source.
  Value dataFrom(const Term *Source);

  /// \p A where \p IsFirst holds, and \p B where it does not.
  Value select(const Term *IsFirst, const Value &A, const Value &B);
  /// One of the two, with nothing to say which. An element that is one of
  /// several is \p Why it is not known.
  Value merge(const Value &A, const Value &B, Reason Why = Reason::Element);
  /// \p V as it is kept in an element that is not known: without the variables
  /// that would differ from one element to the next.
  Value forAnyElement(const Value &V);
  /// An offset that is new, and may be any that \p A or \p B is.
  const Term *offsetCovering(const Term *A, const Term *B, Reason Why,
                             bool KeepsBounds);

  Value choose(ArrayRef<Value> Options, bool HasExactGuards);
  /// \p V with \p Change applied to each option that is an address.
  Value map(const Value &V, function_ref<void(Value &)> Change);
  Value withStep(const Value &V, Step Next);
  Value advance(const Value &Address, const Term *Bytes);
  Value advance(const Value &Address, int64_t Bytes) {
    return Bytes == 0 ? Address : advance(Address, Terms.constant(Bytes));
  }

  /// The regions that a points-to set has had no room for. They must escape.
  SmallVector<Region *> Dropped;
  TermPool &Terms;

private:
  void addOption(SmallVector<Value, 4> &Options, Value New, const Term *IsOld,
                 Reason Why);

  DenseMap<const Term *, const OpaqueSource *> DataSources;
  const OpaqueSource Data = {
      .Gives = {.K = FreeVariable::Kind::Data, .Why = {Reason::Data}}};
  const OpaqueSource Element = {.Gives = {.Why = {Reason::Element}}};
};

/// Why \p V, or the first of its options that is, is not known.
Cause causeOf(const Value &V);
Cause causeOf(const Term *T);

} // namespace culint

#endif
