#ifndef CULINT_TOOL_CONFIRM_H
#define CULINT_TOOL_CONFIRM_H

#include "Options.h"

#include "Probe/Result.h"

namespace culint {

/// Builds and runs the pairs of the findings in \p Result, and adds to its
/// notes what they came to.
Expected<probe::Results> confirm(const CheckRequest &Request,
                                 CheckResult &Result);

} // namespace culint

#endif
