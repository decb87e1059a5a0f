#ifndef CULINT_BUILD_STEPS_H
#define CULINT_BUILD_STEPS_H

#include "Build/Invocation.h"

namespace culint {

/// The commands of a build that culint understands.
struct BuildSteps {
  std::vector<Invocation> Invocations;
  /// Links, copies and moves: the new path, and the one it stands for.
  StringMap<std::string> Aliases;
  std::vector<UnreadCommand> Unread;
  /// Programs that are given a compiler's arguments, but are none that is
  /// known.
  std::vector<std::string> UnknownCompilers;
  std::vector<std::string> Notes;
};

/// Looks through launchers, shells and scripts to the real programs. Whatever
/// seems to compile a source ends up among the Invocations or the Unread. The
/// commands' lines are of \p ScriptName, unless that is empty.
Expected<BuildSteps> recogniseSteps(ArrayRef<Command> Commands,
                                    StringRef ScriptName);

} // namespace culint

#endif
