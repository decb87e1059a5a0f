#include "Exec/Value.h"

namespace culint {

const Symbol *Value::function() const {
  return target() && Target->K == Region::Kind::Function ? Target->Variable.S
                                                         : nullptr;
}

const Symbol *Value::table() const {
  return target() && Target->K == Region::Kind::Table ? Target->Variable.S
                                                      : nullptr;
}

const Step *Value::origin() const {
  const Step *First = Trace;
  while (First && First->Previous)
    First = First->Previous;
  return First;
}

const Value *Value::ifAlways(function_ref<bool(const Value &)> Holds) const {
  const Value *First = nullptr;
  for (const Value &Option : options()) {
    if (Option.isNull())
      continue;
    if (!Holds(Option))
      return nullptr;
    First = First ? First : &Option;
  }
  return First;
}

bool Value::operator==(const Value &Other) const {
  if (K != Other.K || Number != Other.Number || Guard != Other.Guard)
    return false;
  if (is(Kind::PointsToSet))
    return HasExactGuards == Other.HasExactGuards &&
           (Options == Other.Options || options() == Other.options());
  if (is(Kind::Opaque))
    return From == Other.From;
  return Target == Other.Target && Taken == Other.Taken &&
         Window == Other.Window && Counts.countsTheSame(Other.Counts);
}

} // namespace culint
