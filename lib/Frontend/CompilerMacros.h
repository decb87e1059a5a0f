// The project's code must see the macros of the compiler that builds it, since
// it picks its code by them. The system's headers must see Clang's, since they
// pick what the compiler can parse. So the macros change at each crossing.

#ifndef CULINT_FRONTEND_COMPILERMACROS_H
#define CULINT_FRONTEND_COMPILERMACROS_H

#include "Support/LLVM.h"

#include <string>
#include <vector>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace culint {

/// For a GCC such as "12.2.0"; none if \p GccVersion is empty.
std::vector<std::string> compilerMacroArguments(StringRef GccVersion);

/// \p Compiler must have been given those arguments.
void showGccToProject(clang::CompilerInstance &Compiler);

} // namespace culint

#endif
