// From one command of a compiler, linker or archiver to what it asks for.

#ifndef CULINT_BUILD_TOOLCOMMANDS_H
#define CULINT_BUILD_TOOLCOMMANDS_H

#include "Build/Invocation.h"
#include "Build/Tools.h"

namespace culint {

/// \p Words are those of \p C, from the program on, and without unknowns.
Expected<Invocation> readToolCommand(Tool T, const Command &C,
                                     ArrayRef<std::string> Words);

/// Whether \p I is a step of the build, and neither a query nor something that
/// nvcc runs.
bool isStep(const Invocation &I);

/// The variables from which nvcc takes more arguments, before and after its
/// own. Conda names the host compiler so.
inline constexpr StringLiteral NvccVariables[] = {"NVCC_PREPEND_FLAGS",
                                                  "NVCC_APPEND_FLAGS"};

/// The T of `CMakeFiles/T.dir` in \p Path, if it has one.
std::string cmakeTargetOf(StringRef Path);

} // namespace culint

#endif
