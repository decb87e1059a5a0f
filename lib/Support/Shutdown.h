// How a run ends early: by a signal, or for lack of time or memory.

#ifndef CULINT_SUPPORT_SHUTDOWN_H
#define CULINT_SUPPORT_SHUTDOWN_H

#include "Support/LLVM.h"

namespace culint {

/// From here on, a signal that ends the process first removes its temporary
/// folders, and an allocation that fails calls abandon().
void prepareForShutdown();

inline constexpr int AbandonedStatus = 2;

/// Gives \p Why as an error, removes the temporary folders and exits. It is
/// safe in a signal handler, and with no memory left.
[[noreturn]] void abandon(StringRef Why);

/// Has abandon() write its bare reason to \p Descriptor, for a parent to read.
void sendAbandonReasonTo(int Descriptor);

} // namespace culint

#endif
