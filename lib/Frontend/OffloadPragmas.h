// Clang is not asked to parse OpenMP, and so drops its pragmas and OpenACC's.
// They are read from the text, which every precompiled header still has.

#ifndef CULINT_FRONTEND_OFFLOADPRAGMAS_H
#define CULINT_FRONTEND_OFFLOADPRAGMAS_H

#include "Support/LLVM.h"

namespace culint {

/// Whether the statement that comes after \p Text runs on the device, or sees
/// the device's addresses in place of the host's.
bool endsInOffloadPragma(StringRef Text);

} // namespace culint

#endif
