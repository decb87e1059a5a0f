#ifndef CULINT_BUILD_SHELL_H
#define CULINT_BUILD_SHELL_H

#include "Support/LLVM.h"

#include <string>
#include <vector>

namespace culint {

/// One run of one program. Every kind of build reduces to a list of these.
struct Command {
  std::string Directory;
  std::vector<std::string> Arguments;
};

/// The simple commands of a shell script or of the output of `make -n`, each
/// with the directory it would run in. Nothing is run: a command substitution
/// expands to nothing. As in make, a `cd` at the head of a list lasts for that
/// line, and as in a script, one alone on its line lasts.
std::vector<Command> splitScript(StringRef Script, StringRef Directory);

} // namespace culint

#endif
