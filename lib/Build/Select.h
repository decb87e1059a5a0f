#ifndef CULINT_BUILD_SELECT_H
#define CULINT_BUILD_SELECT_H

#include "Build/Load.h"

namespace culint {

/// The part of \p Whole that \p Input asks for: its targets and what they link,
/// its files, or else what the default build makes.
Expected<Project> selectPart(Project Whole, const BuildInput &Input);

} // namespace culint

#endif
