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
  /// The CMake target whose recipe it is in, if the build says.
  std::string CMakeTarget;
  /// The command substitutions whose output is missing from Arguments.
  std::vector<std::string> NotRun;
  /// The variables without a value that Arguments lack likewise.
  std::vector<std::string> Unset;
  /// Its variables or loops expand past the limit, and the script was read no
  /// further.
  bool IsTooLong = false;
};

/// The simple commands of a shell script or of the output of `make -n`, each
/// with the directory it would run in. Nothing is run: a command substitution
/// expands to nothing. As in make, a `cd` at the head of a list lasts for that
/// line, and as in a script, one alone on its line lasts.
std::vector<Command> splitScript(StringRef Script, StringRef Directory);

/// What a shell splits into \p Words. Patterns such as `*.cu` stay patterns.
std::string joinForShell(ArrayRef<std::string> Words);

/// The T of `CMakeFiles/T.dir` in \p Path, if it has one.
std::string cmakeTargetOf(StringRef Path);

} // namespace culint

#endif
