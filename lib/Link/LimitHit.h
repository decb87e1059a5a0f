#ifndef CULINT_LINK_LIMITHIT_H
#define CULINT_LINK_LIMITHIT_H

#include "Link/Program.h"

namespace culint {

/// A place where an analysis has met one of the limits in docs/limits.md. The
/// unit then counts as analysed in part.
struct LimitHit {
  /// Where the analysis started.
  Definition Entry;
  Location Where;
  std::string Reason;
};

/// How deep a chain of calls is followed.
inline constexpr unsigned MaxCallDepth = 256;

/// Whether a call of \p Callee under \p Running goes on with a recursion, which
/// for a template may be through its specialisations.
inline bool recurses(const Symbol &Running, const Symbol &Callee) {
  return &Running == &Callee ||
         (Callee.Template && Running.Template == Callee.Template);
}

inline LimitHit tooDeep(Definition Entry, Location Where) {
  return {Entry, Where,
          formatv("calls nest more than {0} deep here", MaxCallDepth)};
}

} // namespace culint

#endif
