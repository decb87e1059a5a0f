// A finding is shown once, but has a cause for each route to its place. These
// work on the causes.

#ifndef CULINT_SUPPRESS_CAUSES_H
#define CULINT_SUPPRESS_CAUSES_H

#include "Suppress/Identity.h"

namespace culint {

/// Calls \p Visit for each cause of each of \p Findings.
void forEachCause(auto &Findings, auto Visit) {
  for (auto &F : Findings) {
    Visit(F);
    llvm::for_each(F.Others, Visit);
  }
}

/// Drops the causes for which \p Drops holds, which is asked in the order of
/// forEachCause. A finding is then shown by the first that is left. Returns
/// those that have none left.
std::vector<Finding> dropCauses(std::vector<Finding> &Findings,
                                function_ref<bool(const Finding &)> Drops);

/// One for each cause, in the order of forEachCause.
std::vector<Identity> identitiesOf(ArrayRef<Finding> Findings, StringRef Root,
                                   Sources &Files);

} // namespace culint

#endif
