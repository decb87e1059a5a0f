#ifndef CULINT_BUILD_LOAD_H
#define CULINT_BUILD_LOAD_H

#include "Build/Project.h"

#include <optional>

namespace culint {

/// Where the build is described. At most one of the first two is set. With
/// neither, and no Files, `.` and `./build` are searched.
struct BuildInput {
  /// A build folder, or a compilation database.
  std::string BuildPath;
  /// A list of shell commands; "-" is standard input.
  std::string CommandsFile;
  /// The sources of that build to check; with no build, all that there is.
  std::vector<std::string> Files;
  /// nvcc's options for Files, if they have no build.
  std::vector<std::string> Flags;
  std::string CudaPath;
  /// Empty for those of the default build.
  std::vector<std::string> Targets;
  /// To be read in place of what CommandsFile holds.
  std::optional<std::string> Commands;

  bool namesBuild() const {
    return !BuildPath.empty() || !CommandsFile.empty();
  }
};

/// Among BuildInput::Targets, it stands for all of them.
inline constexpr StringLiteral EveryTarget = "*";

Expected<Project> loadProject(const BuildInput &Input);

/// Files of which one appears or changes when the build is configured.
std::vector<std::string> buildFilesOf(const BuildInput &Input);

} // namespace culint

#endif
