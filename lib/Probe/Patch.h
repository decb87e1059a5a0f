#ifndef CULINT_PROBE_PATCH_H
#define CULINT_PROBE_PATCH_H

#include "Support/LLVM.h"

#include <map>
#include <string>

namespace culint::probe {

/// The text of each file in one folder, by its path from there.
using Sources = std::map<std::string, std::string>;

/// \p Files after the unified diff \p Diff. Every hunk must fit exactly where
/// it says, so that the diff that people read is the change that was run.
Expected<Sources> applyPatch(Sources Files, StringRef Diff);

} // namespace culint::probe

#endif
