// The names behind a constant.

#ifndef CULINT_FRONTEND_CONSTANTS_H
#define CULINT_FRONTEND_CONSTANTS_H

#include "IR/Provenance.h"

namespace clang {
class ASTContext;
class Expr;
class VarDecl;
} // namespace clang

namespace culint {

/// The named constants in \p E, through those that are defined by others.
Provenance provenanceOf(const clang::Expr &E, const clang::ASTContext &Context);

/// \p Variable itself, if its initialiser has numbers and nothing else.
Provenance provenanceAsRoot(const clang::VarDecl &Variable);

/// Of the extents of \p Variable, if it is an array.
Provenance provenanceOfExtent(const clang::VarDecl &Variable);

} // namespace culint

#endif
