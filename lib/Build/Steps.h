#ifndef CULINT_BUILD_STEPS_H
#define CULINT_BUILD_STEPS_H

#include "Build/Invocation.h"

namespace culint {

/// The commands of a build that culint understands.
struct BuildSteps {
  std::vector<Invocation> Invocations;
  /// Links, copies and moves: the new path, and the one it stands for.
  StringMap<std::string> Aliases;
  /// Commands that name a source and `-c`, but no compiler that is known.
  std::vector<std::string> UnknownCompilers;
  std::vector<std::string> Notes;
};

/// Looks through launchers, shells and link scripts to the real programs.
Expected<BuildSteps> recogniseSteps(ArrayRef<Command> Commands);

} // namespace culint

#endif
