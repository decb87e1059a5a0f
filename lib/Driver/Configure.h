// Finds a project's top folder and settings, and applies those to its build.

#ifndef CULINT_DRIVER_CONFIGURE_H
#define CULINT_DRIVER_CONFIGURE_H

#include "Driver/Driver.h"
#include "Settings/Settings.h"
#include "Suppress/Sources.h"

namespace culint {

/// Also sets \p Into's Root, SettingsFile, Rules and FailsOn.
Expected<Settings> loadSettings(const Project &P, const CheckOptions &Options,
                                const Sources &Files, CheckResult &Into);

/// \p P with the flags and functions of \p Chosen; nothing if it has none.
Expected<std::optional<Project>> configure(const Project &P,
                                           const Settings &Chosen);

} // namespace culint

#endif
