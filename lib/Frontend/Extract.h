#ifndef CULINT_FRONTEND_EXTRACT_H
#define CULINT_FRONTEND_EXTRACT_H

#include "Frontend/Parse.h"
#include "Frontend/Places.h"

namespace clang {

class Decl;
class FunctionDecl;
class Sema;
} // namespace clang

namespace culint {

/// Adds to \p Into the view \p Sides of a parsed unit. \p LibraryKernels are
/// those that the unit instantiates from libraries; they may call its code.
void extractView(clang::Sema &Analysis, Places &Where, View Sides,
                 ArrayRef<const clang::Decl *> TopLevel,
                 const std::vector<const clang::FunctionDecl *> &LibraryKernels,
                 const Unit &U, ParsedView &Into);

} // namespace culint

#endif
