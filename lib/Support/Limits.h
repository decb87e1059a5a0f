// The limits on what culint reads, which docs/limits.md states.

#ifndef CULINT_SUPPORT_LIMITS_H
#define CULINT_SUPPORT_LIMITS_H

#include "Support/Error.h"

namespace culint::limits {

inline constexpr size_t FileBytes = 512 << 20;
/// What variables or options files may make of one command.
inline constexpr size_t CommandBytes = 32 << 20;
/// Of files that include each other, and of scripts and launchers.
inline constexpr unsigned Nesting = 64;
inline constexpr unsigned JsonNesting = 256;
/// The options files, or the scripts, that one command leads to.
inline constexpr unsigned FilesPerCommand = 1000;
inline constexpr unsigned NinjaFiles = 100000;

inline Error tooLong(const Twine &Subject) {
  return makeError(Subject + " expands to more than " +
                   Twine(CommandBytes >> 20) + " MiB");
}

} // namespace culint::limits

#endif
