// Help for faults in the build, with the lines to type.

#ifndef CULINT_RULES_BUILDADVICE_H
#define CULINT_RULES_BUILDADVICE_H

#include "Program/Module.h"

namespace culint {

/// The end of a sentence of help, and then the CMake or nvcc lines that compile
/// \p Modules with \p Flag. Empty if the build has not shown its commands.
std::string linesWithFlag(ArrayRef<const Module *> Modules, StringRef Flag,
                          bool SharesRuntime = false);

/// How to compile \p Modules with relocatable device code.
std::string adviseRdc(ArrayRef<const Module *> Modules);

} // namespace culint

#endif
