#ifndef CULINT_RULES_LAUNCHFALLBACK_H
#define CULINT_RULES_LAUNCHFALLBACK_H

#include "Link/CallPath.h"
#include "Link/Module.h"

namespace culint {

/// Whether the code tests the status of the launch at \p Point at once, and
/// launches again only if that has failed. It then tries a size on purpose.
bool hasFallback(const Module &In, const CodePoint &Point);

} // namespace culint

#endif
