// One reader for each way a build is written down. None runs a program.

#ifndef CULINT_BUILD_READERS_H
#define CULINT_BUILD_READERS_H

#include "Shell/Script.h"

namespace culint {

/// The commands of a `compile_commands.json`.
Expected<std::vector<Command>> readCompilationDatabase(StringRef Path);

/// The commands of every edge of `build.ninja` in \p BuildDir.
Expected<std::vector<Command>> readNinjaBuild(StringRef BuildDir);

/// The recipes of every target of a CMake build with Makefiles.
Expected<std::vector<Command>> readCMakeMakefiles(StringRef BuildDir);

/// The nvcc command that a script of CMake's FindCUDA would run; nothing for
/// any other script.
std::vector<std::string> readFindCudaScript(StringRef Script,
                                            StringRef Configuration);

} // namespace culint

#endif
