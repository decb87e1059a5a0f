// One unit's facts, indexed, with what its object file would hold.

#ifndef CULINT_LINK_MODULE_H
#define CULINT_LINK_MODULE_H

#include "Build/Project.h"
#include "Facts/Facts.h"

#include <deque>

namespace culint {

class Module;

enum class Side : uint8_t { Host, Device };

/// A symbol that is emitted or needed, and the first reason why.
struct Reached {
  const Module *In = nullptr;
  const Symbol *S = nullptr;
  /// What refers to it, and where; null for a root.
  const Reached *By = nullptr;
  Location At;
};

/// Calls \p Visit for each symbol that the linker needs for \p S's code.
void forEachUse(const Symbol &S, function_ref<void(Name, Location)> Visit);

class Module {
public:
  Module(UnitId Id, const Unit &Build, std::shared_ptr<const UnitFacts> Facts);
  Module(const Module &) = delete;

  /// As that side sees it; on the device, the newest architecture.
  const Symbol *find(Name Key, Side On) const;
  /// As each architecture that differs sees it.
  ArrayRef<const Symbol *> deviceVariants(Name Key) const;

  /// As device view number \p Index sees it, or else as the newest does.
  const Symbol *findInView(Name Key, unsigned Index) const;
  unsigned deviceViewCount() const { return DeviceViews; }

  /// All that a side emits or needs, each after what refers to it. A unit with
  /// `-rdc` may have more device code, for other units to call.
  const std::deque<Reached> &reached(Side On) const { return of(On).Order; }
  const Reached *findReached(Name Key, Side On) const {
    return of(On).ByKey.lookup(Key);
  }

  /// Whether another unit's code on that side can link to this unit's \p S.
  bool exports(const Symbol &S, Side On) const;
  /// Whether it would, had the optimiser not inlined \p S into all its users.
  bool discards(const Symbol &S, Side On) const {
    return Discarded[On == Side::Device].contains(S.Key);
  }
  /// Whether \p S is left for the linker to find.
  bool imports(const Symbol &S, Side On) const;

  /// Whether the host's stub of \p Kernel is local to this unit.
  bool hasLocalStub(const Symbol &Kernel) const {
    return Build.StaticTemplateStubs && Kernel.Template &&
           !Kernel.IsSpecialisation;
  }
  /// Whether its \p S is kept from other shared objects.
  bool hides(const Symbol &S) const {
    return S.IsHidden ||
           (S.isKernel() && !S.HasExplicitVisibility && Build.HiddenKernels);
  }
  /// Whether its object is one that nvlink must see.
  bool needsDeviceLink() const { return Build.Relocatable && Build.isCuda(); }
  bool hasKernels() const { return HasKernels; }
  bool isComplete() const { return Facts->Analysed == Coverage::Full; }

  const UnitId Id;
  const Unit &Build;
  const std::shared_ptr<const UnitFacts> Facts;
  /// By side: the keys that exports() and imports() hold for.
  std::array<std::vector<Name>, 2> Exports, Imports;

private:
  struct Closure {
    std::deque<Reached> Order;
    DenseMap<Name, const Reached *> ByKey;
  };

  const Closure &of(Side On) const { return On == Side::Host ? Host : Device; }
  void reach(Side On, Name Key, const Reached *By, Location At);
  void close(Side On);
  void findHostCode();
  void findDeviceCode();

  DenseMap<Name, const Symbol *> HostSymbols;
  DenseMap<Name, SmallVector<const Symbol *, 1>> DeviceSymbols;
  /// For the symbols that differ between views, by key and view.
  DenseMap<std::pair<Name, unsigned>, const Symbol *> InView;
  unsigned DeviceViews = 0;
  bool HasKernels = false;
  Closure Host, Device;
  std::array<DenseSet<Name>, 2> Discarded;
};

/// A symbol, with the unit in which the keys in its code are looked up.
struct Definition {
  const Module *In = nullptr;
  const Symbol *S = nullptr;

  explicit operator bool() const { return S != nullptr; }
  bool operator==(const Definition &) const = default;
};

} // namespace culint

#endif
