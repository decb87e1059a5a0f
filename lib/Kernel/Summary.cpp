#include "Kernel/Summary.h"

#include "Link/CodeCache.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace culint {

void KernelSummary::forEachTerm(function_ref<void(const Term *)> Visit) const {
  DenseSet<const void *> Seen;
  for (const ThreadEvent &Each : Events) {
    for (const Term *Own : {Each.Offset, Each.Stored})
      if (Own && Seen.insert(Own).second)
        Visit(Own);
    for (PathCondition At = Each.Path;
         lengthOf(At) > lengthOf(Run->Path) && Seen.insert(At).second;
         At = At->Previous)
      if (!At->Introduces)
        Visit(At->Holds);
  }
}

bool KernelSummary::uses(size_t Axis) const {
  const Term *Index = Run->Coordinates[Axis];
  bool IsUsed = false;
  if (!Index->isConstant())
    forEachTerm(
        [&](const Term *Each) { IsUsed = IsUsed || mentions(Each, Index); });
  return IsUsed;
}

namespace {

/// Numbers variables and regions in the order in which they come up.
class Fingerprint {
public:
  void add(uint64_t Part) { Hash = extendKey(Hash, Part); }

  /// Returns false if \p Object is null, or has been added before.
  bool addIdentity(const void *Object) {
    auto [It, IsNew] = Numbers.try_emplace(Object, Numbers.size());
    add(Object ? It->second + 1 : 0);
    return IsNew && Object;
  }

  void addTerm(const Term *T) {
    if (!addIdentity(T))
      return;
    add(llvm::to_underlying(T->K) | llvm::to_underlying(T->Operator) << 8 |
        T->Varies << 16 | T->Kinds << 24);
    for (Wide Each : {T->Number, T->Range.Min, T->Range.Max})
      add(static_cast<uint64_t>(Each));
    for (auto [Index, Each] : llvm::enumerate(T->Operands)) {
      add(T->is(Term::Kind::Sum) ? T->Factors[Index] : 0);
      addTerm(Each);
    }
    if (T->is(Term::Kind::Variable)) {
      addTerm(T->Variable->Source);
      add(T->Variable->Usual.value_or(-1));
      Mask |= T->Mask;
    }
  }

  uint64_t Hash = 0;
  /// Of the variables so far.
  uint64_t Mask = 0;

private:
  DenseMap<const void *, size_t> Numbers;
};

} // namespace

uint64_t KernelSummary::fingerprint() const {
  Fingerprint All;
  All.add(reinterpret_cast<uintptr_t>(Run->Kernel.S));
  for (const Term *Each : Run->Coordinates)
    All.addTerm(Each);
  for (const ThreadEvent &Each : Events) {
    All.add(Each.At ? reinterpret_cast<uintptr_t>(Each.At->In.S) + Each.At->At
                    : 0);
    if (All.addIdentity(Each.Buffer))
      All.add(Each.Buffer->IsInspected | (Each.Buffer->Base != nullptr) << 1);
    // A buffer at a wrong offset is a fault of each launch that passes it.
    if (Each.Alignment > 1 && Each.Offset &&
        Polynomial(Each.Offset).Constant % Each.Alignment != 0)
      All.add(uint64_t{Run->Where.Line} << 16 | Run->Where.Column);
    for (const Term *Own : {Each.Offset, Each.Stored})
      All.addTerm(Own);
    if (Each.Call)
      for (const Term *Own :
           {Each.Call->Mask, Each.Call->Lane, Each.Call->Width})
        All.addTerm(Own);
    for (PathCondition At = Each.Path;
         lengthOf(At) > lengthOf(Run->Path) && All.addIdentity(At);
         At = At->Previous)
      All.addTerm(At->Holds);
  }
  uint64_t Mask = All.Mask;
  for (const Assumption *Each : assumptionsOf(Run->Path))
    if ((Each->Holds->Mask & Mask) != 0)
      All.addTerm(Each->Holds);
  return All.Hash;
}

} // namespace culint
