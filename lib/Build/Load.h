#ifndef CULINT_BUILD_LOAD_H
#define CULINT_BUILD_LOAD_H

#include "Build/Project.h"

namespace culint {

/// Where the build is described. At most one of the first three is set; with
/// none, `.` and `./build` are searched.
struct BuildInput {
  /// A build folder, or a compilation database.
  std::string BuildPath;
  /// A list of shell commands; "-" is standard input.
  std::string CommandsFile;
  std::vector<std::string> Files;
  /// nvcc's options for Files.
  std::vector<std::string> Flags;
  std::string CudaPath;
};

Expected<Project> loadProject(const BuildInput &Input);

/// Files of which one appears or changes when the build is configured.
std::vector<std::string> buildFilesOf(const BuildInput &Input);

} // namespace culint

#endif
