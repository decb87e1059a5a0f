// What files are checked with, beside their texts.

#ifndef CULINT_SERVER_SETUP_H
#define CULINT_SERVER_SETUP_H

#include "Server/Server.h"
#include "Server/Watcher.h"

namespace culint::server {

/// What is wrong with \p P's settings. Watches the files that would change
/// them.
Error validateSettings(const Project &P, const CheckOptions &Options,
                       Watcher &Into);

/// A project of only \p File. Within the workspace, it has the flags of the
/// nearest unit of \p Build, which may be null.
Expected<Project> projectOfOne(StringRef File, const Project *Build,
                               const BuildInput &Input);

/// Takes out of \p Findings those that a comment in \p Texts suppresses.
void dropSuppressed(std::vector<Finding> &Findings,
                    const StringMap<std::string> &Texts);

} // namespace culint::server

#endif
