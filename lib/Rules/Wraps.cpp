#include "Rules/Wraps.h"

#include "llvm/ADT/SmallPtrSet.h"

namespace culint {

/// Of one derivation, the operations that are looked at.
static constexpr size_t MaxOperations = 96;

SmallVector<const Derivation *, 4>
NarrowExpression::wayToCause(function_ref<Wide(const Term *)> ValueOf) const {
  SmallVector<const Derivation *, 4> Way = {&top()};
  while (!isNarrowing() && !Way.back()->isProduct()) {
    const Derivation *Largest = nullptr;
    for (const Derivation *Each : Way.back()->Inputs)
      if (Each && llvm::is_contained(Parts, Each) &&
          (!Largest || ValueOf(Each->Exact) > ValueOf(Largest->Exact)))
        Largest = Each;
    // A small product is not to blame for a sum that wraps.
    if (!Largest || ValueOf(Largest->Exact) < ValueOf(top().Exact) / 4)
      break;
    Way.push_back(Largest);
  }
  return Way;
}

void findNarrowExpressions(const Derivation *Root, bool IsInAddress,
                           llvm::SmallVectorImpl<NarrowExpression> &Into) {
  llvm::SmallPtrSet<const Derivation *, 16> Seen;
  for (const NarrowExpression &Known : Into)
    Seen.insert(&Known.top());
  // Each with whether it is widened.
  SmallVector<std::pair<const Derivation *, bool>, 16> Pending = {
      {Root, false}};
  for (size_t Next = 0; Next != std::min(Pending.size(), MaxOperations);
       ++Next) {
    auto [Own, IsWidened] = Pending[Next];
    if (!Own || !Seen.insert(Own).second)
      continue;
    if (!Own->mayWrap()) {
      for (const Derivation *Each : Own->Inputs)
        if (Each)
          Pending.emplace_back(Each, Own->is(Derivation::Kind::Widening));
      continue;
    }
    NarrowExpression New{{Own}, IsWidened, IsInAddress};
    for (size_t Part = 0; Part != New.Parts.size(); ++Part)
      for (const Derivation *Each : New.Parts[Part]->Inputs)
        if (Each && Each->is(Derivation::Kind::Arithmetic) &&
            !New.isNarrowing() && New.Parts[Part]->takes(*Each) &&
            New.Parts.size() < MaxOperations) {
          if (!llvm::is_contained(New.Parts, Each))
            New.Parts.push_back(Each);
        } else if (Each) {
          Pending.emplace_back(Each, false);
        }
    Into.push_back(std::move(New));
  }
}

} // namespace culint
