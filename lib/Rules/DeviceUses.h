// The uses of device symbols that a unit leaves open, which three rules explain
// in different ways.

#ifndef CULINT_RULES_DEVICEUSES_H
#define CULINT_RULES_DEVICEUSES_H

#include "Link/LinkedBuild.h"
#include "Rules/Finding.h"

namespace culint {

class DeviceUses {
public:
  DeviceUses(const LinkedBuild &Build, const Program &P) : Build(Build), P(P) {}

  /// The project's code that needs \p R from elsewhere; null if none does, or
  /// if the optimiser drops the use.
  const Reached *needOf(const Reached &R);
  /// The same for a symbol of a library.
  const Reached *liveUseOf(const Reached &R);

  /// Calls \p Visit for each symbol that relocatable code needs, that no unit
  /// of the link can give, and that more `-rdc` would not bring.
  void forEachUndefined(
      function_ref<void(const Symbol &, const Reached &Use)> Visit);

  /// The definition in the link that \p User most likely means.
  Definition intended(const Module &User, Name Key) const;

private:
  const LinkedBuild &Build;
  const Program &P;
  DenseMap<const Module *, DenseSet<Name>> Optimised;
};

/// Whether \p M is in \p P, in one of its shared libraries or in one of its
/// archives.
bool isLinked(const LinkedBuild &Build, const Program &P, const Module &M);

/// A unit outside \p P that has \p Key for that side, and that could join it
/// with no symbol defined twice.
Definition findUnlinked(const LinkedBuild &Build, const Program &P, Name Key,
                        Side On);

/// Gives \p F the cause and the steps of \p Use, of \p S.
void explainDeviceUse(Finding &F, const Symbol &S, const Reached &Use);

} // namespace culint

#endif
