#include "Link/KeptCode.h"

namespace culint {
namespace {

class SectionMarker {
public:
  explicit SectionMarker(const Program &P) : P(P) {}

  DenseSet<const Reached *> run() && {
    bool ExportsAll =
        P.Link.Kind == TargetKind::SharedLibrary || P.Link.ExportsSymbols;
    for (const Module *M : P.Members) {
      for (const Reached &R : M->reached(Side::Host))
        if (R.S->IsRoot || R.S->Key == Name("main") ||
            (ExportsAll && !R.S->IsHidden && M->exports(*R.S, Side::Host)))
          keep(*M, R.S->Key,
               /*IsFromOutside=*/R.S->Key != Name("main") && !R.S->IsRoot);
      // The code that registers a unit with the runtime lies among the rest.
      if (M->Build.isCuda())
        keepCommonSection(*M);
    }
    for (const Program *Library : P.Libraries)
      for (const Module *M : Library->Members)
        for (Name Key : M->Imports[0])
          keepDefinition(*M, Key);
    for (size_t I = 0; I != Kept.size(); ++I) {
      const Reached &R = *Kept[I];
      if (R.In->imports(*R.S, Side::Host))
        keepDefinition(*R.In, R.S->Key);
      else if (R.S->hasHostCode())
        forEachUse(*R.S, [&](Name Key, Location) {
          keep(*R.In, Key, /*IsFromOutside=*/false);
        });
    }
    return {Kept.begin(), Kept.end()};
  }

private:
  void keepDefinition(const Module &User, Name Key) {
    if (const Module *Home = P.resolve(User, Key, Side::Host).In;
        Home != &User && P.contains(*Home))
      keep(*Home, Key, /*IsFromOutside=*/true);
  }

  void keep(const Module &M, Name Key, bool IsFromOutside) {
    const Reached *R = M.findReached(Key, Side::Host);
    if (!R)
      return;
    Kept.insert(R);
    // An optimiser sets `main` apart, and may inline a call within the unit.
    if (isInCommonSection(*R->S) &&
        (IsFromOutside || M.Build.InliningLevel == 0))
      keepCommonSection(M);
  }

  static bool isInCommonSection(const Symbol &S) {
    return S.isFunction() && S.IsDefined && S.Links == Linkage::Strong &&
           (!S.Template || S.IsSpecialisation);
  }

  void keepCommonSection(const Module &M) {
    if (!M.Build.HasFunctionSections && Whole.insert(&M).second)
      for (const Reached &R : M.reached(Side::Host))
        if (isInCommonSection(*R.S))
          Kept.insert(&R);
  }

  const Program &P;
  llvm::SetVector<const Reached *> Kept;
  DenseSet<const Module *> Whole;
};

} // namespace

DenseSet<const Reached *> findKeptCode(const Program &P) {
  return SectionMarker(P).run();
}

} // namespace culint
