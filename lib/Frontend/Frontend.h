#ifndef CULINT_FRONTEND_FRONTEND_H
#define CULINT_FRONTEND_FRONTEND_H

#include "Build/Project.h"
#include "Facts/Facts.h"

namespace culint {

/// Parses \p U, as often as its views differ, reading \p Overlays in place of
/// the files they name. Meant for a worker process: Clang may crash or hang,
/// and its memory is not freed.
UnitFacts extractFacts(const Unit &U, const StringMap<std::string> &Overlays);

} // namespace culint

#endif
