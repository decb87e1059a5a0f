// The names that a declaration goes by.

#ifndef CULINT_FRONTEND_SPELLING_H
#define CULINT_FRONTEND_SPELLING_H

#include "Support/Name.h"

namespace clang {
class FunctionDecl;
class MangleContext;
class NamedDecl;
} // namespace clang

namespace culint {

/// The linker's name for a function or variable.
Name mangledName(const clang::NamedDecl &D, clang::MangleContext &Mangler);

/// As the user would write it: `ns::fill<int>`.
Name userName(const clang::NamedDecl &D);

/// As the models have it: `std::vector::data`.
std::string libraryName(const clang::NamedDecl &D);

/// The same in every unit for the template that \p F comes of.
Name templateKey(const clang::FunctionDecl &F);

/// The line that would instantiate \p F at global scope in another file, or
/// nothing if its arguments cannot be named there.
Name explicitInstantiation(const clang::FunctionDecl &F);

} // namespace culint

#endif
