#include "Host/FlowTask.h"

#include "llvm/ADT/DenseSet.h"

namespace culint {

Entries entriesOf(const Program &P, const Portion &New) {
  Entries All;
  DenseSet<const Module *> Own = New.allModules();
  DenseSet<const Symbol *> Seen;
  auto IsNew = [&](const Reached &R) {
    return !R.S->IsLibrary && !R.S->Code.empty() && Own.contains(R.In) &&
           Seen.insert(R.S).second;
  };
  for (const Module *M : P.Members)
    for (const Reached &R : M->reached(Side::Host))
      if (R.S->hasHostCode() && (R.S->isFunction() || R.S->IsRoot) && IsNew(R))
        All.OfHost.push_back({{M, R.S}});
  Seen.clear();
  P.forEachDeviceSymbol([&](const Reached &R) {
    if (R.S->isFunction() && R.S->hasDeviceCode() && IsNew(R))
      All.OfDevice.push_back({{R.In, R.S}});
  });
  return All;
}

} // namespace culint
