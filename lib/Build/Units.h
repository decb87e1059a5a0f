// Completes what a command says about a source into a Unit.

#ifndef CULINT_BUILD_UNITS_H
#define CULINT_BUILD_UNITS_H

#include "Build/Toolkit.h"

namespace culint {

/// \p Source as \p I compiles it, with its toolkit and that toolkit's defaults.
Expected<Unit> makeUnit(const Invocation &I, StringRef Source, Language Lang,
                        ToolkitFinder &Toolkits);

/// Some projects name their own headers with -isystem. Those hold kernels like
/// any other, and must not pass for library code.
void adoptOwnSystemHeaders(std::vector<Unit> &Units, ToolkitFinder &Toolkits);

} // namespace culint

#endif
