#include "Rules/DeviceUses.h"

#include "Host/Flow.h"
#include "Rules/Wording.h"

namespace culint {

const Reached *DeviceUses::needOf(const Reached &R) {
  const Symbol &S = *R.S;
  // Names like __nv_sinf are the compiler's own.
  if (S.IsDefined || S.IsLibrary || S.In == Space::Host ||
      S.In == Space::Shared || S.Links == Linkage::Internal ||
      S.Spelling.str().starts_with("__"))
    return nullptr;
  return liveUseOf(R);
}

const Reached *DeviceUses::liveUseOf(const Reached &R) {
  const Unit &U = R.In->Build;
  if (U.StopsAtIntermediate || U.IsLoadedModule || !R.In->isComplete())
    return nullptr;
  if (U.optimisesDeviceCode() && R.In->findReached(R.S->Key, Side::Device)) {
    auto [It, IsNew] = Optimised.try_emplace(R.In);
    if (IsNew)
      It->second = findOptimisedUses(Build, P, *R.In);
    if (!It->second.contains(R.S->Key))
      return nullptr;
  }
  return nearestProjectUse(R);
}

void DeviceUses::forEachUndefined(
    function_ref<void(const Symbol &, const Reached &Use)> Visit) {
  // An outside library may hold device code.
  if (!P.isComplete() || P.HasForeignLibraries)
    return;
  std::vector<const DeviceLink *> Links = Build.deviceLinksIn(P.Link);
  P.forEachDeviceSymbol([&](const Reached &R) {
    if (!R.In->imports(*R.S, Side::Device) ||
        P.provides(R.S->Key, Side::Device) ||
        (P.isOpen() && llvm::none_of(Links, [&](const DeviceLink *Link) {
           return Link->Units.contains(R.In);
         })))
      return;
    // Its object is then missing only from the host's link.
    if (llvm::any_of(Links, [&](const DeviceLink *Link) {
          return Link->Units.contains(R.In) && Link->findDefiner(R.S->Key);
        }))
      return;
    Definition Meant = intended(*R.In, R.S->Key);
    if (Meant && !Meant.In->discards(*Meant.S, Side::Device))
      return;
    if (const Reached *Use = needOf(R))
      Visit(*R.S, *Use);
  });
}

Definition DeviceUses::intended(const Module &User, Name Key) const {
  auto Rank = [&](const Definition &D) {
    if (D.In == &User || !isLinked(Build, P, *D.In))
      return 0;
    return D.S->In == Space::Host ? 1 : D.S->Links == Linkage::OnUse ? 2 : 3;
  };
  Definition Best;
  for (const Definition &D : Build.definitionsOf(Key))
    if (Rank(D) > (Best ? Rank(Best) : 0))
      Best = D;
  return Best;
}

bool isLinked(const LinkedBuild &Build, const Program &P, const Module &M) {
  return P.homeOf(M).contains(M) || Build.isUnitOf(P.Link, M);
}

Definition findUnlinked(const LinkedBuild &Build, const Program &P, Name Key,
                        Side On) {
  auto Clashes = [&](const Module &M, Side Where) {
    return llvm::any_of(M.Exports[Where == Side::Device], [&](Name Own) {
      const Symbol &S = *M.find(Own, Where);
      return S.Links == Linkage::Strong &&
             (!S.Template || S.IsSpecialisation) && P.provides(Own, Where);
    });
  };
  for (const Definition &D : Build.definitionsOf(Key))
    if (D.S->Links == Linkage::Strong && !isLinked(Build, P, *D.In) &&
        (On == Side::Device ? D.S->In != Space::Host
                            : D.In->exports(*D.S, On)) &&
        !Clashes(*D.In, Side::Host) && !Clashes(*D.In, Side::Device))
      return D;
  return {};
}

void explainDeviceUse(Finding &F, const Symbol &S, const Reached &Use) {
  F.Cause = (S.Template ? S.Template : S.Key).str().str() + F.Pattern +
            S.Where.File.str().str();
  noteUsers(F, Use, [](const Symbol &User) { return !User.isKernel(); });
}

} // namespace culint
