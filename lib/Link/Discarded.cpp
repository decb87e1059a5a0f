#include "Link/Discarded.h"

#include "llvm/ADT/MapVector.h"

namespace culint {
namespace {

struct Uses {
  unsigned Calls = 0;
  /// Its address is taken, or it calls itself.
  bool NeedsBody = false;
};

void countUses(const Symbol &User, llvm::MapVector<Name, Uses> &Into) {
  for (const Mention &I : User.Code.mentions())
    if (I.usesSymbol()) {
      Uses &Of = Into[I.Label];
      ++Of.Calls;
      Of.NeedsBody |= I.Op != Opcode::Call || I.Label == User.Key;
    }
  for (const Override &Slot : User.Overrides)
    Into[Slot.Final].NeedsBody = true;
  for (const Functor &Each : User.Functors)
    Into[Each.Operator].NeedsBody = true;
}

/// The limits are below those that GCC 12 and 13 were seen to keep to.
bool gccInlines(const Module &M, const Symbol &S, unsigned Calls) {
  constexpr size_t MaxInstructions = 64;
  constexpr unsigned CostOfLaunch = 3;
  unsigned Cost = 0;
  for (const Mention &I : S.Code.mentions()) {
    if (I.Op == Opcode::Launch) {
      Cost += CostOfLaunch;
    } else if (I.Op == Opcode::Call) {
      // The project's own function may be inlined first, and be of any size.
      const Symbol *Callee = M.find(I.Label, Side::Host);
      if (!Callee || (!Callee->IsLibrary && Callee->IsDefined))
        return false;
      if (!Callee->LibraryName.str().starts_with("dim3"))
        Cost += Callee->IsDefined ? CostOfLaunch : 1;
    }
  }
  unsigned Level = M.Build.InliningLevel;
  return S.Code.size() <= MaxInstructions &&
         Cost <= CostOfLaunch + (Level == 3 ? 2 : 0) &&
         (Level >= 2 || (Level == 1 && Calls == 1));
}

DenseSet<Name> discardedOnHost(const Module &M) {
  DenseSet<Name> Gone;
  if (M.Build.InliningLevel == 0)
    return Gone;
  llvm::MapVector<Name, Uses> All;
  for (const Reached &R : M.reached(Side::Host))
    if (R.S->hasHostCode())
      countUses(*R.S, All);
  for (const auto &[Key, Of] : All)
    if (const Symbol *S = M.find(Key, Side::Host);
        S && S->Template && S->Links == Linkage::OnUse && S->hasHostCode() &&
        !S->IsRoot && !S->IsNoInline && !Of.NeedsBody &&
        gccInlines(M, *S, Of.Calls))
      Gone.insert(Key);
  return Gone;
}

/// nvcc inlines all but very large functions, unless it makes debug code.
DenseSet<Name> discardedOnDevice(const Module &M) {
  constexpr size_t MaxInstructions = 200;
  llvm::MapVector<Name, Uses> All;
  std::vector<const Symbol *> Candidates;
  for (const View &V : M.Facts->Views)
    for (const std::shared_ptr<const Symbol> &S : V.Symbols) {
      if (!V.IsDevice || !S->IsDefined || S->In == Space::Host)
        continue;
      if (S->isFunction() && !S->isKernel() && S->Links == Linkage::OnUse &&
          !S->IsRoot)
        Candidates.push_back(S.get());
      countUses(*S, All);
    }
  DenseSet<Name> Gone;
  for (const Symbol *S : Candidates)
    if (Uses Of = All.lookup(S->Key);
        !Of.NeedsBody &&
        (Of.Calls == 0 || (M.Build.optimisesDeviceCode() && !S->IsNoInline &&
                           S->Code.size() <= MaxInstructions)))
      Gone.insert(S->Key);
  return Gone;
}

} // namespace

DenseSet<Name> findDiscarded(const Module &M, Side On) {
  if (On == Side::Host)
    return discardedOnHost(M);
  return M.Build.Relocatable ? discardedOnDevice(M) : DenseSet<Name>();
}

} // namespace culint
