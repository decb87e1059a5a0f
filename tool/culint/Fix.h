#ifndef CULINT_TOOL_FIX_H
#define CULINT_TOOL_FIX_H

#include "Options.h"

#include "Driver/FixProject.h"

namespace culint {

/// For `--fix`, writes the fixes, and leaves in \p Result the findings that
/// remain. For `--diff`, prints them.
Error fix(const CheckRequest &Request, CheckResult &Result, Recheck CheckWith);

} // namespace culint

#endif
