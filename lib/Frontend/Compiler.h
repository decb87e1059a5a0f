#ifndef CULINT_FRONTEND_COMPILER_H
#define CULINT_FRONTEND_COMPILER_H

#include "Frontend/Parse.h"

#include "clang/Frontend/CompilerInstance.h"

namespace culint {

/// A compiler that is ready to run an action on \p U and that reports to
/// \p Diagnostics, or null if the flags make no sense to Clang.
std::unique_ptr<clang::CompilerInstance>
makeCompiler(const Unit &U, const ViewSpec &Spec, const FileSystem &Files,
             clang::DiagnosticConsumer &Diagnostics);

} // namespace culint

#endif
