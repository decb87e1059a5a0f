#include "Program/Assumptions.h"

#include "llvm/IR/ConstantRange.h"

namespace culint {

static constexpr size_t MostAssumptions = 24;

void Assumptions::assume(const Subject &Tested,
                         const llvm::ConstantRange &Allowed, unsigned Depth) {
  if (Allowed.isFullSet() || Allowed.isEmptySet())
    return;
  llvm::ConstantRange Left = Allowed;
  for (const Bounds &Each : Known)
    if (Each.Of.Identity == Tested.Identity)
      Left = Left.intersectWith(
          {llvm::APInt(64, Each.Lower), llvm::APInt(64, Each.Upper)});
  if (Left.isEmptySet()) {
    IsContradicted = true;
    return;
  }
  if (Known.size() == MostAssumptions)
    Known.erase(Known.begin());
  Known.push_back({Tested, Allowed.getLower().getZExtValue(),
                   Allowed.getUpper().getZExtValue(), Depth});
}

void Assumptions::join(const Assumptions &Other) {
  IsContradicted &= Other.IsContradicted;
  llvm::erase_if(Known, [&](const Bounds &Each) {
    return !llvm::is_contained(Other.Known, Each);
  });
}

void Assumptions::forget(const Object &Changed, Span Where) {
  llvm::erase_if(Known, [&](const Bounds &Each) {
    return Each.Of.From == &Changed && Where.mayOverlap({Each.Of.Offset, 1});
  });
}

void Assumptions::forgetGlobals() {
  llvm::erase_if(Known, [](const Bounds &Each) {
    return Each.Of.From && Each.Of.From->Variable;
  });
}

void Assumptions::leaveCall(unsigned Depth) {
  while (!Known.empty() && Known.back().Depth >= Depth)
    Known.pop_back();
}

} // namespace culint
