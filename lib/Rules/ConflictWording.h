// The phrases and notes for work that is not ordered.

#ifndef CULINT_RULES_CONFLICTWORDING_H
#define CULINT_RULES_CONFLICTWORDING_H

#include "Host/Work.h"
#include "Rules/Check.h"
#include "Rules/Finding.h"

namespace culint {

/// "kernel 'k'", "'cudaMemcpyAsync'", "host code".
std::string describe(const Work &W);

/// "reads", "writes".
StringRef describe(Use How);

/// The calls that lead to \p W and not to \p Other, and then its own place.
ArrayRef<CallPlace> callsApart(const Work &W, const Work &Other);

/// Adds notes for those calls, from the innermost.
void noteCalls(Finding &F, const Work &W, const Work &Other);

/// Adds notes for the wait that does not help, and for the buffer's origin.
void noteCircumstances(Finding &F, const Conflict &Found);

/// The suppression of work at \p Where that was meant for a graph.
inline std::string escapesCapture(Location Where) {
  return "escapes a capture at " + causeAt(Where);
}

} // namespace culint

#endif
