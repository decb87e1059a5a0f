#ifndef CULINT_TOOL_DESCRIBE_H
#define CULINT_TOOL_DESCRIBE_H

#include "Help/Interface.h"

namespace culint {

/// culint's commands, options and rules, for its manual page and the shells.
help::Interface describeInterface();

} // namespace culint

#endif
