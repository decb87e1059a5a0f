// Help for faults in how a unit is compiled, with the lines to type.

#ifndef CULINT_RULES_BUILDADVICE_H
#define CULINT_RULES_BUILDADVICE_H

#include "Link/Module.h"

namespace culint {

/// The end of a sentence of help, and then the CMake or nvcc lines that compile
/// \p Modules with \p Flag. Empty if the build has not shown its commands.
std::string linesWithFlag(ArrayRef<const Module *> Modules, StringRef Flag,
                          bool SharesRuntime = false);

/// How to compile \p Modules with relocatable device code.
std::string adviseRdc(ArrayRef<const Module *> Modules);

/// How to give \p M code for \p Arch too.
std::string adviseArch(const Module &M, GpuArch Arch);

/// "90a"
std::string numberOf(GpuArch Arch);
/// nvcc's option that adds code for \p Arch.
std::string gencodeFlag(GpuArch Arch);
/// The line for CMake that does the same.
std::string archProperty(StringRef CMakeTarget, GpuArch Arch);

/// \p Command as it must be typed in the current folder.
std::string inFolder(StringRef Directory, const Twine &Command);

} // namespace culint

#endif
