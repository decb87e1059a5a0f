#ifndef CULINT_SUPPORT_VERSION_H
#define CULINT_SUPPORT_VERSION_H

#include "Support/LLVM.h"

namespace culint {

/// culint's own version, such as "0.1.0".
StringRef version();

} // namespace culint

#endif
