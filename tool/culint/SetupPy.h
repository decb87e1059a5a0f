#ifndef CULINT_TOOL_SETUPPY_H
#define CULINT_TOOL_SETUPPY_H

#include "Options.h"

namespace culint {

/// Runs a setup.py so that it compiles nothing, and makes the commands that it
/// would have run \p Into's build.
Error recordSetup(const SetupRequest &Request, BuildInput &Into);

} // namespace culint

#endif
