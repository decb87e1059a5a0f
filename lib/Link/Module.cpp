#include "Link/Module.h"

#include "Link/Discarded.h"

#include "llvm/ADT/STLExtras.h"

namespace culint {

void forEachUse(const Symbol &S, function_ref<void(Name, Location)> Visit) {
  for (const Mention &I : S.Code.mentions())
    if (I.usesSymbol())
      Visit(I.Label, I.Where);
  if (S.Kind == SymbolKind::VTable)
    for (const Override &Slot : S.Overrides)
      Visit(Slot.Final, S.Where);
}

Module::Module(UnitId Id, const Unit &Build,
               std::shared_ptr<const UnitFacts> Read)
    : Id(Id), Build(Build), Facts(std::move(Read)) {
  Discarded[1] = findDiscarded(*this, Side::Device);
  for (const View &V : Facts->Views)
    for (const std::shared_ptr<const Symbol> &S : V.Symbols) {
      if (V.IsHost)
        HostSymbols[S->Key] = S.get();
      if (!V.IsDevice)
        continue;
      SmallVector<const Symbol *, 1> &Variants = DeviceSymbols[S->Key];
      if (llvm::is_contained(Variants, S.get()))
        continue;
      Variants.push_back(S.get());
      if (Variants.size() == 1 && exports(*S, Side::Device))
        Exports[1].push_back(S->Key);
    }
  for (const View &V : Facts->Views) {
    for (const std::shared_ptr<const Symbol> &S : V.Symbols)
      if (V.IsDevice && DeviceViews != 0 &&
          find(S->Key, Side::Device) != S.get())
        InView[{S->Key, DeviceViews}] = S.get();
    DeviceViews += V.IsDevice;
  }
  findHostCode();
  findDeviceCode();
  HasKernels = llvm::any_of(Device.Order, [](const Reached &R) {
    return R.S->isKernel() && !R.S->IsLibrary;
  });
  Discarded[0] = findDiscarded(*this, Side::Host);
  for (const Reached &R : Host.Order)
    if (exports(*R.S, Side::Host))
      Exports[0].push_back(R.S->Key);
  for (Side On : {Side::Host, Side::Device})
    for (const Reached &R : reached(On))
      if (imports(*R.S, On))
        Imports[On == Side::Device].push_back(R.S->Key);
}

const Symbol *Module::find(Name Key, Side On) const {
  if (On == Side::Host)
    return HostSymbols.lookup(Key);
  ArrayRef<const Symbol *> Variants = deviceVariants(Key);
  return Variants.empty() ? nullptr : Variants.front();
}

const Symbol *Module::findInView(Name Key, unsigned Index) const {
  const Symbol *Own = InView.lookup({Key, Index});
  return Own ? Own : find(Key, Side::Device);
}

ArrayRef<const Symbol *> Module::deviceVariants(Name Key) const {
  auto It = DeviceSymbols.find(Key);
  return It == DeviceSymbols.end() ? ArrayRef<const Symbol *>() : It->second;
}

bool Module::exports(const Symbol &S, Side On) const {
  if (!S.IsDefined || S.Links == Linkage::Internal || S.IsLibrary ||
      discards(S, On))
    return false;
  if (On == Side::Device)
    return Build.Relocatable && S.In != Space::Host;
  if (S.isKernel())
    return !hasLocalStub(S);
  return S.hasHostCode() || (S.isDeviceVariable() && Build.Relocatable);
}

bool Module::imports(const Symbol &S, Side On) const {
  if (S.IsDefined || S.Links == Linkage::Internal)
    return false;
  if (On == Side::Device)
    return Build.Relocatable && S.In != Space::Host && S.In != Space::Shared;
  return S.isKernel() || S.hasHostCode() ||
         (S.isDeviceVariable() && Build.Relocatable);
}

void Module::reach(Side On, Name Key, const Reached *By, Location At) {
  Closure &Into = On == Side::Host ? Host : Device;
  if (Into.ByKey.contains(Key))
    return;
  if (const Symbol *S = find(Key, On))
    Into.ByKey[Key] = &Into.Order.emplace_back(this, S, By, At);
}

void Module::close(Side On) {
  // The deque grows meanwhile, which no iterator survives.
  for (size_t I = 0; I != reached(On).size(); ++I) {
    const Reached &R = reached(On)[I];
    auto Follow = [&](Name Key, Location At) { reach(On, Key, &R, At); };
    if (On == Side::Host && R.S->hasHostCode())
      forEachUse(*R.S, Follow);
    else if (On == Side::Device && R.S->hasDeviceCode())
      for (const Symbol *Variant : deviceVariants(R.S->Key))
        forEachUse(*Variant, Follow);
  }
}

static bool isAlwaysEmitted(const Symbol &S) {
  return S.IsDefined && !S.IsLibrary &&
         (S.Links == Linkage::Strong || S.IsRoot);
}

void Module::findHostCode() {
  for (const View &V : Facts->Views)
    for (const std::shared_ptr<const Symbol> &S : V.Symbols)
      if (V.IsHost && isAlwaysEmitted(*S) &&
          !(S->isFunction() && S->In == Space::Device))
        reach(Side::Host, S->Key, nullptr, {});
  close(Side::Host);
}

void Module::findDeviceCode() {
  for (const Reached &R : Host.Order) {
    if (R.S->isKernel() || R.S->isDeviceVariable())
      if (R.S->IsDefined)
        reach(Side::Device, R.S->Key, nullptr, {});
    for (const Functor &Each : R.S->Functors)
      reach(Side::Device, Each.Operator, nullptr, {});
  }
  // With -G, nothing that is visible to other units is dropped.
  for (const View &V : Facts->Views)
    for (const std::shared_ptr<const Symbol> &S : V.Symbols)
      if (V.IsDevice && isAlwaysEmitted(*S) && S->In != Space::Host &&
          (S->isKernel() ||
           (!Build.optimisesDeviceCode() && !Build.Relocatable)))
        reach(Side::Device, S->Key, nullptr, {});
  close(Side::Device);
}

} // namespace culint
